import { LIMITS } from "../../model/limits.ts";
import { clamp, type Vec } from "../../model/vec.ts";
import { addWeight, type WeightlessField } from "./format-1-weight.ts";

// These describe format 1 as it was released, as far as it differs from format 2. They never change.
type Issued = {
  order: { type: string; on?: boolean; files?: number };
  source: string;
  peer: string | null;
  part?: unknown;
};
type Actor<Value, Context> = [id: string, snapshot: { value: Value; context: Context }];
type Squad = Actor<
  { serving: object },
  { owner: string | null; orders: { current: Issued | null; queue: Issued[]; standing: Issued[] } }
>;
type March = Record<"ordered" | "wanted" | "to" | "facing" | "path" | "fallsShort" | "corridor", unknown> &
  Record<"along" | "end" | "pace" | "leastGap" | "waited" | "stood", number> & { stage: keyof typeof STAGES };
type Anchor = Vec & { id: string; march: March | null; narrowedTo: number } & Record<
    "layout" | "offsets",
    Float64Array
  >;
type Run = {
  squad: string;
  name: string;
  wishes: unknown;
  holds: { type: string }[];
  ended: { tick: number; orders: number };
};
type State = {
  settings: object;
  field: Omit<WeightlessField, "anchors"> & {
    anchors: (Anchor & WeightlessField["anchors"][number])[];
    ways: unknown;
  };
  actors: {
    battle: Actor<string, unknown>[];
    peers: Actor<unknown, object>[];
    squads: Squad[];
    subFormations: Actor<string | { ready: string }, { files: number | null }>[];
  };
  parts: {
    pursuit: [string, Vec | null][];
    lastMoves: [string, { given: Issued }][];
    behaviours: { squad?: string; state?: Run }[];
    tasks: { tasks: unknown; postings: { squad: string; given: unknown }[] };
    combat?: { wounds: Float32Array };
    aiCaptains?: string[];
    enlistments?: object[];
    retryWindows?: { attempts: number }[];
  };
};

const STAGES = {
  searching: "planning",
  searchingBeside: "planning",
  marching: "marching",
  settling: "settling",
};
const MOVEMENTS = new Set(["move", "follow", "charge", "advance", "fallBack", "retreat", "stop"]);

/** Turns what a snapshot of format 1 holds into format 2. It changes its argument. */
export function fromFormat1(saved: unknown): unknown {
  const { state } = saved as { state: State };
  const { field, actors, parts } = state;
  const anchors = new Map(field.anchors.map((anchor) => [anchor.id, anchor]));
  // Format 1 had no setting for it, and took y as up.
  Object.assign(state.settings, { axes: "yUp" });
  migrateSubFormations(state, anchors);
  const withBehaviour = new Map(parts.behaviours.map(({ state }) => [state?.squad, state?.name]));
  const onTask = new Set(parts.tasks.postings.map(({ squad }) => squad));
  for (const squad of actors.squads) migrateSquad(squad, withBehaviour.get(squad[0]), onTask.has(squad[0]));
  for (const [, { context }] of actors.peers) Object.assign(context, { definition: null });
  migrateParts(parts, anchors);
  field.anchors.forEach(migrateAnchor);
  addWeight(field);
  Object.assign(field.units, { shortfall: new Float32Array(field.records.length) });
  bringNear(field.units.intentX, field.units.intentY);
  rename(field.units, "errand", "override");
  rename(field, "ways", "detours");
  Object.assign(field, { relations: [], reportedFacings: [] });
  return saved;
}

function rename<Holder extends object>(holder: Holder, from: keyof Holder, to?: string): void {
  if (to !== undefined) Object.assign(holder, { [to]: holder[from] });
  Reflect.deleteProperty(holder, from);
}

/** Format 1 could save slots at any distance, which it then refused to restore. */
function bringNear(...arrays: Float64Array[]): void {
  const furthest = 10 * LIMITS.coordinate;
  for (const array of arrays)
    array.forEach((metres, index) => (array[index] = clamp(metres, -furthest, furthest)));
}

/** The march's stage, and the files of a narrowed squad, move from the anchor into the chart. */
function migrateSubFormations({ actors, parts }: State, anchors: ReadonlyMap<string, Anchor>): void {
  const isDeploying = actors.battle[0][1].value === "deploying";
  const ordered = new Set(actors.squads.flatMap(([id, { context }]) => (context.orders.current ? id : [])));
  const lastMoves = new Map(parts.lastMoves);
  const books = new Map(actors.squads.map(([id, { context }]) => [id, context.orders]));
  for (const [id, snapshot] of actors.subFormations) {
    const { march, narrowedTo: files } = anchors.get(id) as Anchor;
    const isReady = typeof snapshot.value === "object";
    const narrowedTo = isReady ? files : 0;
    const shape = isReady ? { ready: narrowedTo > 0 ? "narrowed" : "formed" } : snapshot.value;
    const atRest = isDeploying && ordered.has(id) ? "held" : "halted";
    Object.assign(snapshot, { value: { active: { shape, march: march ? STAGES[march.stage] : atRest } } });
    // Format 1 does not say who gave a width. It counts as the first, unless an order that is still kept gave it.
    const kept = [books.get(id)?.current, ...(books.get(id)?.standing ?? []), lastMoves.get(id)?.given];
    const wasOrdered = kept.some((issued) => issued?.order.files === snapshot.context.files);
    Object.assign(snapshot.context, { narrowedTo, firstFiles: wasOrdered ? null : snapshot.context.files });
  }
}

/** Works out the new `control` region. */
function migrateSquad([, { value, context }]: Squad, behaviour: string | undefined, isOnTask: boolean): void {
  const hasBehaviour = behaviour !== undefined;
  const { orders, owner } = context;
  const unfinished = orders.current ? [orders.current, ...orders.queue] : orders.queue;
  const isDelegated = orders.standing.some(({ order }) => order.type === "delegate" && order.on);
  // A stop did not hold against a behaviour, so that behaviour is still in command.
  if (hasBehaviour && !isDelegated)
    orders.standing = orders.standing.filter(({ order }) => order.type !== "stop");
  const holds = ({ order, source, peer }: Issued): boolean =>
    MOVEMENTS.has(order.type) && source === "explicit" && (peer === null || owner !== null);
  const states = {
    ordered: unfinished.some(holds),
    onTask: isOnTask,
    stopped: orders.standing.some(holds),
    delegated: isDelegated,
    behaviour: hasBehaviour,
    free: true,
  };
  Object.assign(value.serving, { control: Object.entries(states).find(([, applies]) => applies)?.[0] });
  Object.assign(context, { hasBehaviour, controller: null });
  Object.assign(orders, { hostOrder: null });
  for (const issued of [...unfinished, ...orders.standing])
    if (issued.source === "behaviour") Object.assign(issued, { behaviour });
  for (const issued of unfinished) rename(issued, "part", "groupTarget");
}

function migrateParts(parts: State["parts"], anchors: ReadonlyMap<string, Anchor>): void {
  for (const entry of parts.pursuit) {
    const { x, y } = entry[1] ?? (anchors.get(entry[0]) as Anchor);
    entry[1] = { x, y };
  }
  for (const [, last] of parts.lastMoves) {
    rename(last.given, "part", "groupTarget");
    rename(last, "given", "issued");
  }
  parts.behaviours.forEach(migrateBehaviour);
  for (const posting of parts.tasks.postings) rename(posting, "given", "issued");
  Object.assign(parts, { tasks: parts.tasks.tasks, assignments: parts.tasks.postings });
  const taken = Float64Array.from(parts.combat?.wounds ?? []);
  Object.assign(parts, { squadData: [], wounds: { taken, hasRule: false, hasRuleFailed: false } });
  if (parts.aiCaptains) Object.assign(parts, { givenUp: [] });
  if (parts.retryWindows) Object.assign(parts, { leavers: [], mustered: [] });
  for (const enlistment of parts.enlistments ?? []) Object.assign(enlistment, { gear: null });
  for (const window of parts.retryWindows ?? []) Object.assign(window, { ticks: window.attempts });
}

/** A run's deadlines move out from among its modifiers and watches. An entry with no `state` is a fault. */
function migrateBehaviour(saved: State["parts"]["behaviours"][number]): void {
  const { state } = saved;
  if (!state) return rename(Object.assign(saved, { kind: "behaviour" }), "squad", "id");
  const { name, holds, ended } = state;
  const deadlines = holds.filter(({ type }) => type === "deadline");
  const scoped = holds.filter(({ type }) => type !== "deadline");
  for (const deadline of deadlines) rename(deadline, "type");
  Object.assign(saved, { deadlines });
  const giver = { source: "behaviour", peer: null, behaviour: name };
  Object.assign(state, { giver, scoped, acts: { tick: ended.tick, count: ended.orders } });
  rename(state, "wishes", "pending");
  rename(state, "holds");
  rename(state, "ended");
}

/** One record for the whole move becomes one for each of its parts. */
function migrateAnchor(anchor: Anchor): void {
  const { march } = anchor;
  rename(anchor, "narrowedTo");
  Object.assign(anchor, { isAttacking: false });
  bringNear(anchor.layout, anchor.offsets);
  if (!march) return void Object.assign(anchor, { route: null, arrival: null });
  const {
    stage,
    ordered,
    wanted,
    to,
    facing,
    path,
    fallsShort,
    corridor,
    along,
    end,
    pace,
    leastGap,
    waited,
    stood,
  } = march;
  const progress = { corridor: corridor && { ...corridor, trees: [] }, along, end, pace, waited };
  Object.assign(anchor, {
    route: {
      ordered,
      wanted: stage === "searching" ? null : wanted,
      to,
      facing,
      path,
      fallsShort,
      bystanders: [],
    },
    march: stage === "marching" ? progress : null,
    arrival: stage === "settling" ? { after: progress, leastGap, waited, stood } : null,
  });
}
