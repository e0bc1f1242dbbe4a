import { Document, isCollection, isScalar, visit } from "yaml";
import type * as z from "zod";
import { InputError } from "../../model/input-error.ts";
import { check, fieldName, firstIssue } from "../../model/problems.ts";
import type { Registry } from "../../model/registry.ts";
import type { requestSchema } from "../../model/requests.ts";
import { missingMode } from "../../model/settings.ts";
import { kindOfDocument, KINDS } from "../file-kinds.ts";
import { misfit } from "../maps/options.ts";
import { isNumbers } from "../state/typed-arrays.ts";
import { readDocument, type Path } from "./document.ts";
import { PLACEHOLDER } from "./expand.ts";
import { modeFault, requestSchemaFor } from "./host-names.ts";
import { scenarioSchema, type Scenario, type ScenarioData, type Step } from "./schema.ts";

/** Seconds after its last step at which a scenario that gives no length is cut off. */
const DEFAULT_TIME_LIMIT = 600;

type Written = z.output<typeof scenarioSchema>;
type Fail = (path: Path, message: string) => never;

/** Reads YAML or JSON. An error names the line, the field and the fix. With a `registry`, that goes for its orders and modes too. */
export function readScenario(text: string, registry?: Registry): Scenario {
  const { data, lineOf } = readDocument(text);
  if (typeof data !== "object" || data === null || Array.isArray(data))
    throw new InputError("This is not a scenario: it needs fields such as `settings`, `timeline` and `end`");
  const kind = kindOfDocument(data);
  if (kind && kind !== KINDS.scenario) {
    throw new InputError(
      `This is ${kind.name}, not a scenario: a scenario names its map's file under \`map\``,
    );
  }
  const fail: Fail = (path, message) => {
    throw new InputError(`Line ${lineOf(path)}: ${fieldName(path)}: ${message}`);
  };
  const { timeline: steps } = data as { timeline?: ({ type?: unknown } | null)[] };
  const bare = Array.isArray(steps) ? steps.findIndex((step) => step?.type !== undefined) : -1;
  if (bare >= 0) fail(["timeline", bare, "type"], "a request's fields go inside `request`");
  const written = parse(scenarioSchema, data, fail);
  const { description, settings, map } = written;
  const fault = missingMode((data as ScenarioData).settings) ?? modeFault(settings.mode, registry);
  if (fault) fail(["settings", "mode"], fault);
  const inTicks = (seconds?: number): number | undefined =>
    seconds === undefined ? undefined : Math.round(seconds * settings.tickRate);

  const requests = requestSchemaFor(
    written.timeline.map(({ request }) => request),
    registry,
  );
  let last = 0;
  const timeline = written.timeline.map(({ tick, second, ...step }, index): Step => {
    const failHere: Fail = (path, message) => fail(["timeline", index, ...path], message);
    if (tick !== undefined && second !== undefined) failHere(["second"], "give `tick` or `second`, not both");
    checkStep(step, requests, failHere);
    last = tick ?? inTicks(second) ?? last;
    return { ...step, tick: last, line: lineOf(["timeline", index]) };
  });

  const { when, ticks, seconds } = written.end;
  if (ticks !== undefined && seconds !== undefined) fail(["end"], "give `ticks` or `seconds`, not both");
  const length = ticks ?? inTicks(seconds);
  if (length === undefined && when === "time") fail(["end"], "give `ticks`, `seconds` or `when`");
  const late = timeline.findIndex((step) => step.tick > (length ?? Infinity));
  if (late >= 0) fail(["timeline", late], `it comes after the end, at tick ${length}; lengthen \`end\``);
  timeline.sort((a, b) => a.tick - b.tick);
  const end = {
    when,
    ticks: length ?? (timeline.at(-1)?.tick ?? 0) + DEFAULT_TIME_LIMIT * settings.tickRate,
  };
  return {
    description,
    settings,
    map: map && { ...checkMap(map, fail), line: lineOf(["map"]) },
    timeline,
    end,
  };
}

/** A scenario as YAML. Each request stays on one line. */
export function writeScenario(data: ScenarioData): string {
  const plain = (_: unknown, value: unknown): unknown => (isNumbers(value) ? Array.from(value) : value);
  const document = new Document(data, plain, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value }) {
      if (isScalar(key) && key.value === "request" && isCollection(value)) value.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}

function parse<Schema extends z.ZodType>(schema: Schema, data: unknown, fail: Fail): z.output<Schema> {
  const parsed = check(schema, data);
  if (parsed.success) return parsed.data;
  const issue = firstIssue(parsed.error);
  return fail(
    issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path,
    issue.message,
  );
}

function checkStep(step: Omit<Step, "tick" | "line">, requests: typeof requestSchema, fail: Fail): void {
  const { count, shift, each, side, relative, expect } = step;
  if (count && each) fail(["count"], "give `count` or `each`, not both");
  if (side && !each) fail(["side"], "it narrows `each`; a request's own side goes inside `request`");
  if (shift && !count) fail(["shift"], "it needs `count`");
  const mayBeMalformed = expect === "invalid" || expect === "overLimit" || expect === "anything";
  if (mayBeMalformed && !count && !each && !relative) return;
  const request = parse(requests, step.request, (path, message) => fail(["request", ...path], message));
  const [placeholder] = (count || each ? null : JSON.stringify(step.request).match(PLACEHOLDER)) ?? [];
  if (placeholder) fail(["request"], `${placeholder} needs \`count\` or \`each\` on its step`);
  const order = "order" in request ? request.order : {};
  if (shift && !("at" in request || "to" in order))
    fail(["shift"], "the request has no `at` or `to` to shift");
  if (relative && !("to" in order || "facing" in order))
    fail(["relative"], "it needs an order that has `to` or `facing`");
}

function checkMap(
  { rows, ...map }: NonNullable<Written["map"]>,
  fail: Fail,
): Omit<NonNullable<Scenario["map"]>, "line"> {
  if ((map.file === undefined) === (rows === undefined)) fail(["map"], "give one of `file` and `rows`");
  if (rows === undefined) return map;
  for (const name of Object.keys(map)) {
    const cause = misfit(name, "grid");
    if (cause) fail(["map", name], cause);
  }
  const lines = typeof rows === "string" ? rows.trim().split(/\s*\n/) : rows;
  const ragged = lines.findIndex((row) => row.length !== lines[0].length);
  if (ragged >= 0) {
    const sizes = `row ${ragged + 1} has ${lines[ragged].length} cells but row 1 has ${lines[0].length}`;
    fail(["map", "rows", ragged], `${sizes}; make every row the same length`);
  }
  return { ...map, rows: lines };
}
