import type { Order } from "../../model/orders.ts";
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

/** The field by which a built-in order names a squad or a unit that may be another side's. */
const NAMED = new Map<unknown, { field: string; kind: "squad" | "unit" }>([
  ["charge", { field: "target", kind: "squad" }],
  ["advance", { field: "target", kind: "squad" }],
  ["fire", { field: "target", kind: "squad" }],
  ["follow", { field: "unit", kind: "unit" }],
]);

/** Orders whose destination is worked out from where another squad stands. */
const RELATIVE = new Set<unknown>(["charge", "advance", "fallBack", "retreat", "follow"]);

const NO_PREVIEW = wrongState(
  "under fog of war there is no preview that depends on where other squads are; preview a move",
);

function unseenName(
  order: Unchecked,
  known: Knowledge,
): { field: string; kind: string; id: string } | undefined {
  const named = NAMED.get(order.type);
  const id = named && order[named.field];
  if (!named || typeof id !== "string") return undefined;
  return (named.kind === "squad" ? known.seesSquad(id) : known.seesUnit(id)) ? undefined : { ...named, id };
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
  const withoutUnseen = (order: Order): Order => {
    const unseen = unseenName(order, known);
    return unseen ? { ...order, [unseen.field]: undefined } : order;
  };
  return {
    ...orders,
    order: orders.order && withoutUnseen(orders.order),
    queue: orders.queue.map(withoutUnseen),
    path: orders.order?.type === "move" ? orders.path : [],
  };
}

/** Refuses an order that names what is not seen, in the same words whether or not that exists. */
export function refuseUnseen(order: unknown, known: Knowledge): Refusal | undefined {
  const fields = Object(order) as Unchecked;
  const squads: unknown[] = Array.isArray(fields.squads) ? fields.squads : [];
  const squad = squads.find((id): id is string => typeof id === "string" && !known.seesSquad(id));
  if (squad !== undefined) return noSuch("squad", squad);
  const unseen = unseenName(fields, known);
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
  if (RELATIVE.has(type) || facing === "enemy") return NO_PREVIEW;
  const squads = (battle.peer(peer)?.squads ?? [])
    .filter((id) => !Array.isArray(named) || named.includes(id))
    .flatMap((id) => battle.squad(id) ?? []);
  if (squads.some((squad) => (squad.order && squad.order.type !== "move") || isLedByAi(battle, squad)))
    return NO_PREVIEW;
}
