import { LIMITS } from "../../model/limits.ts";
import { isHostOrder, type Order } from "../../model/orders.ts";
import { noSuch, wrongState, type Refusal } from "../../model/result.ts";
import type { SquadView } from "../../model/views.ts";
import type { SquadOrders } from "./frame.ts";
import type { SquadSample } from "./sampler.ts";
import type { FeedSource } from "./source.ts";

// Troops find their enemies whether or not their player sees them, so an order can give an unseen one away.

/** What a side sees. */
export type Knowledge = { seesSquad(id: string): boolean; seesUnit(id: string): boolean };

/** An order from a client, which has not been checked yet. */
type Unchecked = Record<string, unknown>;

/** The fields by which an order names squads and units, with one id or a list of them. */
const NAMING = /^(target|squad|unit)s?$/;

type Name = { kind: "squad" | "unit"; id: string };

/** Orders whose destination is worked out from where another squad stands. */
const RELATIVE = new Set<unknown>(["charge", "advance", "fallBack", "retreat", "follow"]);

const NO_PREVIEW = wrongState(
  "under fog of war there is no preview that depends on where other squads are; preview a move",
);

const isHosts = (type: unknown): boolean => typeof type === "string" && isHostOrder({ type });

/** A copy of an order without the names, at any depth, of what is not seen; and those names. */
function withoutUnseen(order: unknown, known: Knowledge): { rest: unknown; unseen: Name[] } {
  const unseen: Name[] = [];
  const mayTargetUnits = isHosts((Object(order) as Unchecked).type);
  const isSeen = (field: string, id: string): boolean => {
    if (field.startsWith("unit")) return known.seesUnit(id);
    return known.seesSquad(id) || (mayTargetUnits && field.startsWith("target") && known.seesUnit(id));
  };
  const cut = (value: unknown, field: string, depth: number): unknown => {
    if (typeof value === "string" && NAMING.test(field) && !isSeen(field, value))
      return void unseen.push({ kind: field.startsWith("unit") ? "unit" : "squad", id: value });
    // The battle refuses an order that is any deeper.
    if (typeof value !== "object" || value === null || depth > LIMITS.dataDepth) return value;
    if (Array.isArray(value))
      return value.map((item) => cut(item, field, depth + 1)).filter((item) => item !== undefined);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, cut(item, key, depth + 1)]));
  };
  return { rest: cut(order, "", 0), unseen };
}

/** The team AI picks the points that it marches to from where every enemy is. */
function isLedByAi(
  battle: FeedSource,
  { owner, delegated }: Pick<SquadView, "owner" | "delegated">,
): boolean {
  return (
    delegated || (owner === null ? battle.settings.mode === "enlisted" : battle.peer(owner)?.ai === true)
  );
}

/** A squad's orders, less all that points to what its side does not see. */
export function ordersUnderFog(
  battle: FeedSource,
  { seen, orders }: SquadSample,
  known: Knowledge,
): SquadOrders {
  if (isLedByAi(battle, { owner: seen.owner, delegated: orders.delegated }))
    return { ...orders, order: null, queue: [], path: [] };
  const seenPart = (order: Order): Order => withoutUnseen(order, known).rest as Order;
  return {
    ...orders,
    order: orders.order && seenPart(orders.order),
    queue: orders.queue.map(seenPart),
    path: orders.order?.type === "move" ? orders.path : [],
  };
}

/** Refuses an order that names what is not seen, in the same words whether or not that exists. */
export function refuseUnseen(order: unknown, known: Knowledge): Refusal | undefined {
  const [unseen] = withoutUnseen(order, known).unseen;
  return unseen && noSuch(unseen.kind, unseen.id);
}

/** Any order but a move leaves a squad on the march that it has, so its preview shows where that one leads. */
export function refuseRevealingPreview(
  battle: FeedSource,
  peer: string,
  order: unknown,
): Refusal | undefined {
  const { type, facing, squads: named } = Object(order) as Unchecked;
  if (type === "move") return undefined;
  if (RELATIVE.has(type) || isHosts(type) || facing === "enemy") return NO_PREVIEW;
  const squads = (battle.peer(peer)?.squads ?? [])
    .filter((id) => !Array.isArray(named) || named.includes(id))
    .flatMap((id) => battle.squad(id) ?? []);
  if (squads.some((squad) => (squad.order && squad.order.type !== "move") || isLedByAi(battle, squad)))
    return NO_PREVIEW;
}
