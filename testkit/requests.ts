import fc, { type Arbitrary } from "fast-check";
import type * as z from "zod";
import type { Json, Order, Registry, Request } from "../index.ts";
import { orderSchema } from "../model/orders.ts";
import { RELATIONS } from "../model/relation.ts";
import type { RequestType } from "../model/requests.ts";
import { baseMode } from "../model/settings.ts";
import * as schemas from "../model/values.ts";
import { anyBehaviour, anySignal, hostOrders } from "./behaviour-requests.ts";
import { fromSchema, type KnownValues } from "./from-schema.ts";
import { ARENA } from "./maps.ts";
import { hasEntries, hostNames, hostSquad, mostly, mostlyNamed } from "./host-registry.ts";
import { pickOf, shiftOf, type PickKind } from "./id-picks.ts";
import {
  between,
  boxAt,
  polygonAt,
  facing,
  fields,
  listOf,
  oneIn,
  orNull,
  pointIn,
  sideIn,
  troopClass,
  troopIn,
  weighted,
} from "./values.ts";
import { checkVocabulary, type Vocabulary } from "./request-options.ts";

/** An arbitrary for each member of a union, by its `type`. A member that has none is a type error. */
type ByType<Union extends { type: string }> = { [Type in Union["type"]]: Arbitrary<Union & { type: Type }> };
type Bodies<Union extends { type: string }> = {
  [Type in Union["type"]]: Arbitrary<Omit<Extract<Union, { type: Type }>, "type">>;
};

const withTypes = <Union extends { type: string }>(bodies: Bodies<Union>): ByType<Union> =>
  Object.fromEntries(
    Object.entries<Arbitrary<object>>(bodies).map(([type, body]) => [
      type,
      body.map((it) => ({ type, ...it })),
    ]),
  ) as ByType<Union>;

// prettier-ignore
const SHAPES = [
  "line", "shieldWall", "loose", "circle", "square", "wedge", "column", "scatter", "vee", "echelonLeft",
  "echelonRight", "arc", "diamond", "hollowSquare", "singleFile", "asTheyStand",
];

/** Few, so that they collide, and awkward. Some are those that a battle generates. */
const id = fc.constantFrom("a", "b", "__proto__", "Åsa 李", "x\n\u001b[31m", "unit-3", "squad-2");
const peerId = fc.constantFrom("ann", "bo", "cy", "di", "eve", "__proto__", "<b>\n李");

const pick = (...kinds: PickKind[]): Arbitrary<string> =>
  fc.tuple(fc.constantFrom(...kinds), fc.nat(11)).map(([kind, nth]) => pickOf(kind, nth));
const unit = pick("unit", "unit", "unit", "player", "leader", "unready", "companion");
const squad = weighted([9, pick("squad")], [1, pick("pastSquad")]);
const peer = pick("peer");
const noFields = fc.constant({});
const usualRole = fc.constantFrom("soldier", "leader", "sergeant", "banner");
const data = fc.constantFrom<Json>(null, 0, "x", { gold: 3, items: ["__proto__", { n: -0.5 }] });
const files = between(1, 8);
const speed = between(2, 8);
const nameIn = (section: object = {}, builtIn: Iterable<string> = []): Arbitrary<string | undefined> => {
  const names = [...Object.keys(section), ...builtIn];
  return names.length > 0 ? fc.constantFrom(...names) : fc.constant(undefined);
};
const shapeIn = (registry?: Registry): Arbitrary<string> =>
  mostlyNamed(
    hostNames(registry, "shapes"),
    fc.constantFrom(...SHAPES, ...Object.keys(registry?.shapes ?? {})),
  );

/** An arbitrary for each type of order, the host's included, made from its schema. */
export function orderArbitraries(vocabulary: Vocabulary = {}): ByType<Order> {
  checkVocabulary(vocabulary);
  const known = knownValues(vocabulary);
  const builtIn = orderSchema.options.map((option: z.ZodObject) => [
    (option.shape.type as z.ZodLiteral<string>).value,
    fromSchema(option.omit({ queue: true, squads: true, formation: true }), known),
  ]);
  return Object.fromEntries([...builtIn, ...hostOrders(vocabulary, known)]) as ByType<Order>;
}

function knownValues({ registry, arena = ARENA }: Vocabulary): KnownValues {
  return {
    bySchema: [
      [schemas.point, pointIn(arena)],
      [schemas.facing, facing],
      [schemas.speed, speed],
      [schemas.name, id],
    ],
    byField: { shape: shapeIn(registry), unit, squad, peer, target: squad },
  };
}

function orderBodies(vocabulary: Vocabulary): Pick<Bodies<Request>, "command" | "order"> {
  const byType = orderArbitraries(vocabulary);
  const { steer, ...forSquads } = byType;
  const own = hostNames(vocabulary.registry, "orders").map((name) => byType[name as Order["type"]]);
  const anyOrder = weighted<Order>(
    [2, byType.move],
    [5, fc.oneof(...Object.values(forSquads))],
    ...own.map((order): [number, Arbitrary<Order>] => [1, order]),
  );
  const queue = oneIn(4, fc.constant(true));
  const addressed = (address: Arbitrary<object>): Arbitrary<Order> =>
    fc.tuple(anyOrder, address).map(([order, more]) => ({ ...order, ...more }));
  const order = addressed(fields({ queue }));
  const narrowed = fields({
    queue,
    squads: oneIn(5, listOf(squad, 1, 2)),
    formation: oneIn(4, pick("formation")),
  });
  return {
    command: weighted<{ order: Order }>(
      [5, fields({ squad, order })],
      [1, fields({ formation: pick("formation"), order })],
    ),
    order: fields({
      peer: pick("owner", "owner", "peer"),
      order: weighted<Order>([6, addressed(narrowed)], [1, steer]),
    }),
  };
}

function joinBody({ mode = "open", arena = ARENA, registry }: Vocabulary): Bodies<Request>["join"] {
  const [side, troop] = [sideIn(mode), troopIn(registry)];
  const definition = oneIn(baseMode(mode) === "open" ? 40 : 2, nameIn(registry?.definitions));
  if (mode !== "enlisted") return fields({ peer: peerId, side, troop: oneIn(3, troop), definition });
  const companion = fields({ id: oneIn(6, id), troop: oneIn(3, troop), stayBack: fc.boolean() });
  const common = {
    peer: peerId,
    side,
    at: weighted([1, fc.constant(undefined)], [4, pointIn(arena)]),
    definition,
    duty: oneIn(4, troopClass),
    gear: oneIn(2, fields({ ranged: fc.boolean(), mounted: fc.boolean() })),
    companions: oneIn(2, listOf(companion, 1, 3)),
  };
  return fc.oneof(
    fields({ ...common, tier: between(1, 6) }),
    fields({ ...common, tier: between(7, 9), retinue: between(0, 4) }),
  );
}

/** An arbitrary for each type of request. Ids in them are picks, such as `?squad:2`, which `aim` fills in. */
export function requestArbitraries(vocabulary: Vocabulary = {}): ByType<Request> {
  checkVocabulary(vocabulary);
  const { registry, arena = ARENA, mode = "open" } = vocabulary;
  const behaviour = anyBehaviour(vocabulary);
  const started = fc
    .tuple(squad, behaviour)
    .map(([to, { name, input }]) => ({ squad: to, behaviour: name, ...(input !== undefined && { input }) }));
  const point = pointIn(arena);
  const [side, troop] = [sideIn(mode), troopIn(registry)];
  const role = mostlyNamed(
    hostNames(registry, "definitions").flatMap((name) =>
      Object.keys(registry?.definitions?.[name].roles ?? {}),
    ),
    usualRole,
  );
  const member = fields({
    id: oneIn(8, id),
    at: oneIn(4, point),
    role: oneIn(4, role),
    troop: oneIn(4, troop),
    data: oneIn(8, data),
    topSpeed: oneIn(5, speed),
    mounted: oneIn(8, fc.boolean()),
    peer: oneIn(baseMode(mode) === "open" ? 5 : 40, peer),
  });
  const newSquad = {
    id: oneIn(5, id),
    side,
    at: point,
    facing: oneIn(2, facing),
    definition: oneIn(4, nameIn(registry?.definitions)),
    shape: oneIn(3, shapeIn(registry)),
    files: oneIn(3, files),
    spacing: oneIn(8, between(1, 3)),
    formation: oneIn(3, fc.oneof(troopClass, fc.nat(7))),
    troop: oneIn(4, troop),
    data: oneIn(8, data),
    owner: oneIn(mode === "enlisted" ? 20 : 4, peer),
    lord: oneIn(6, fc.constant(true)),
    delay: oneIn(5, between(1, 20)),
    behaviour: oneIn(8, fc.oneof(behaviour, listOf(behaviour, 1, 3))),
    driver: oneIn(8, nameIn(registry?.drivers)),
  };
  const { facing: faces, files: abreast, owner } = newSquad;
  const placed = fields({ side, at: point, facing: faces, files: abreast, owner, troop: oneIn(2, troop) });
  const fromHostRegistry = fc
    .tuple(placed, hostSquad(vocabulary))
    .map(([place, named]) => ({ ...place, ...named }));
  const modifier = fields({
    id: oneIn(3, id),
    priority: oneIn(3, between(-2, 2)),
    ticks: oneIn(2, between(1, 40)),
    speedShare: oneIn(3, fc.constantFrom(0.25, 0.5, 1, 1.5)),
    maxSpeed: oneIn(4, speed),
    offset: oneIn(4, facing),
    position: oneIn(6, point),
    hold: oneIn(4, fc.boolean()),
    facing: oneIn(5, facing),
    tags: oneIn(5, fc.constant(["wary"])),
  });
  const goal = fc.oneof(
    fields({ type: fc.constant("hold" as const), at: point, facing: oneIn(2, facing) }),
    fields({ type: fc.constant("attack" as const), squad }),
  );
  const filter = fields({
    owner: oneIn(3, peer),
    minMembers: oneIn(2, between(1, 4)),
    within: oneIn(3, between(5, 30)),
  });
  const shift = between(-20, 20).map(shiftOf);
  return withTypes<Request>({
    start: noFields,
    createSquad: mostly(
      hasEntries(registry) ? [fromHostRegistry] : [],
      fc.oneof(
        fields({ ...newSquad, size: between(1, 8) }),
        fields({ ...newSquad, members: listOf(member, 1, 4) }),
      ),
    ),
    recruit: fields({ squad, members: listOf(member, 1, 3) }),
    dismiss: fields({ unit }),
    disband: fields({ squad }),
    transfer: fields({ unit, to: pick("ally", "ally", "squad") }),
    detach: fields({ unit }),
    merge: fields({ into: squad, from: pick("ally", "ally", "squad") }),
    split: fields({ squad, units: listOf(pick("member"), 1, 2) }),
    setRole: fields({ unit, role }),
    setOwner: fields({ squad, owner: orNull(peer) }),
    setDriver: fields({ squad, driver: orNull(nameIn(registry?.drivers).map((name) => name ?? null)) }),
    setBehaviour: weighted<{ squad: string; behaviour: string | null }>(
      [6, started],
      [1, fields({ squad, behaviour: fc.constant(null) })],
    ),
    addBehaviour: started,
    removeBehaviour: fields({
      squad,
      behaviour: weighted([4, pick("behaviour")], [1, behaviour.map(({ name }) => name)]),
    }),
    signal: fields({ squad, event: anySignal(vocabulary) }),
    appoint: fields({ unit: orNull(unit), formation: pick("formation") }),
    kill: fields({ unit, by: oneIn(3, unit) }),
    damage: fields({ unit, amount: fc.constantFrom(0.3, 0.5, 1, 4, 0, -0.4), by: oneIn(2, unit) }),
    setRelation: fields({ a: side, b: side, relation: fc.constantFrom(...RELATIONS) }),
    setData: fc.oneof(fields({ unit, data }), fields({ squad, data })),
    setPosition: fields({ unit, at: point, facing: oneIn(2, facing) }),
    setPositions: fields({ x: shift, y: shift }),
    addModifier: fc.oneof(fields({ squad, modifier }), fields({ unit, modifier })),
    removeModifier: weighted<{ modifier: string }>(
      [3, fields({ modifier: pick("modifier") })],
      [1, fields({ modifier: id, squad })],
    ),
    assignTask: fields({
      task: fields({
        id: oneIn(6, id),
        side,
        goal,
        squads: oneIn(5, listOf(squad, 1, 2)),
        count: oneIn(2, between(1, 3)),
        priority: oneIn(2, between(0, 2)),
        filter: oneIn(3, filter),
      }),
    }),
    cancelTask: fields({ task: pick("task") }),
    addObstacle: fc.oneof(boxAt(point), polygonAt(point)),
    removeObstacle: fields({ obstacle: pick("obstacle") }),
    join: joinBody(vocabulary),
    setTier: fields({ peer, tier: fc.constantFrom(1, 3, 6, 7, 7, 9) }),
    chat: fields({ message: id, to: oneIn(2, peer) }),
    log: fields({ level: fc.constantFrom("info", "warning", "error"), message: id }),
    changeSide: fields({ peer, side }),
    disconnect: fields({ peer }),
    reconnect: fields({ peer: pick("absent", "absent", "peer") }),
    leave: fields({ peer }),
    ...orderBodies(vocabulary),
  });
}

/** How much more often than the rest a request comes. */
const WEIGHTS: Partial<Record<RequestType, number>> = {
  command: 9,
  order: 6,
  kill: 3,
  damage: 2,
  setRelation: 2,
  createSquad: 2,
  setBehaviour: 3,
  addBehaviour: 2,
  signal: 3,
  join: 2,
};

/** Any request of these types, all by default. Orders and deaths come most often. */
export function anyRequest(vocabulary: Vocabulary = {}, types?: readonly RequestType[]): Arbitrary<Request> {
  const byType = requestArbitraries(vocabulary);
  const chosen = types ?? (Object.keys(byType) as RequestType[]);
  return weighted(...chosen.map((type): [number, Arbitrary<Request>] => [WEIGHTS[type] ?? 1, byType[type]]));
}

const badValue = fc.constantFrom<unknown>(
  null,
  NaN,
  Infinity,
  -1,
  0,
  1e10,
  0.5,
  "",
  "x".repeat(65),
  "\ud800",
  true,
  [],
  {},
  [[]],
);

/** The same requests with one value, at any depth, replaced by something that is seldom allowed there. */
export function malformed(request: Arbitrary<Request>): Arbitrary<Request> {
  const corrupt = (value: unknown, [step, ...rest]: number[], by: unknown): unknown => {
    if (typeof value !== "object" || value === null || step === undefined) return by;
    if (Array.isArray(value)) return [corrupt(value[0], rest, by), ...value.slice(1)];
    const keys = [...Object.keys(value), "extra"];
    const key = keys[step % keys.length];
    return { ...value, [key]: corrupt((value as Record<string, unknown>)[key], rest, by) };
  };
  return fc
    .tuple(request, listOf(fc.nat(11), 1, 3), badValue)
    .map(([valid, path, by]) => corrupt(valid, path, by) as Request);
}
