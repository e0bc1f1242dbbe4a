import { InputError } from "../model/input-error.ts";
import { printable } from "../model/text.ts";

/** Text in either kind of quotes, a comment of YAML's, or the start of one of JavaScript's. */
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"?|'[^'\n]*'|(?<!\S)#.*|(?<![^\s,[\]{}"\d])(\/[/*])/g;

/** Refuses JSON that has a comment, which a parser would blame on something else. */
export function refuseComments(json: string): void {
  for (const { 1: comment, index } of json.matchAll(TOKENS)) {
    if (!comment) continue;
    const line = json.slice(0, index).split(/\r\n?|\n/).length;
    throw new InputError(`Line ${line}: ${comment} begins a comment, and JSON has no comments: remove it`);
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    refuseComments(text);
    throw new InputError(`The JSON is cut short or damaged: ${printable((error as Error).message)}`);
  }
}
