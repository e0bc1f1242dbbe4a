import { relative } from "node:path";
import * as pipeable from "rxjs/operators";
import { parseSync, Visitor, type Plugin } from "vite";

const CORE = /^(streams|actors|battle|features|modes)\//;

const isOperator = (name: string): boolean => name in pipeable || name === "defer";

/** Sends each call of an RxJS operator in the core through `mutateOperator`, as its module is loaded. */
export const operatorPlugin: Plugin = {
  name: "mutate-operators",
  enforce: "pre",
  transform(code, id) {
    const file = relative(process.cwd(), id).replaceAll("\\", "/");
    if (!CORE.test(file) || !code.includes('from "rxjs')) return;
    const imported = new Set<string>();
    const calls: { name: string; start: number; end: number }[] = [];
    new Visitor({
      ImportDeclaration({ source, specifiers }) {
        if (source.value.startsWith("rxjs")) for (const { local } of specifiers) imported.add(local.name);
      },
      CallExpression({ callee }) {
        if (callee.type === "Identifier" && imported.has(callee.name) && isOperator(callee.name))
          calls.push(callee);
      },
    }).visit(parseSync(id, code).program);

    let header = 'import { mutateOperator } from "/scripts/mutate/operators.ts";';
    let body = code;
    for (const { name, start, end } of calls.sort((a, b) => b.start - a.start)) {
      const lines = code.slice(0, start).split("\n");
      const site = `${file}:${lines.length}:${lines[lines.length - 1].length + 1} ${name}`;
      header += `const ${name}${start} = mutateOperator("${file}", "${site}", ${name});`;
      body = `${body.slice(0, end)}${start}${body.slice(end)}`;
    }
    return header + body;
  },
};
