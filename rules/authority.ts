import type { Order } from "../model/orders.ts";
import { noAuthority, notOwner, refuse, wrongState, type Refusal, type Result } from "../model/result.ts";
import { quote } from "../model/text.ts";
import type { PeerView } from "../model/views.ts";

/** Why a peer can do nothing at all just now, if that is so. */
export function refuseAbsent({ id, state }: PeerView): Refusal | undefined {
  if (state === "spectating") return noAuthority(`${quote(id)} is a spectator, and gives no orders`);
  if (state === "fallen")
    return wrongState(`${quote(id)} has fallen, and gives no orders until they have a unit`);
  if (state === "disconnected") return wrongState(`${quote(id)} is disconnected; reconnect first`);
}

/** The squads that a peer's order goes to: the peer's own and no others, whatever it addresses. */
export function route(
  peer: PeerView,
  order: Order,
  /** A squad's formation, or undefined if there is no such squad. */
  formationOf: (squad: string) => string | undefined,
): Result<{ squads: string[] }> {
  if (peer.state === "inRanks" || (peer.state === "placing" && peer.squads.length === 0))
    return noAuthority(`${quote(peer.id)} serves in the ranks, and may only steer their own unit`);
  for (const squad of order.squads ?? []) {
    if (formationOf(squad) === undefined) return refuse("unknown", `there is no squad ${quote(squad)}`);
    if (!peer.squads.includes(squad))
      return notOwner(`${quote(peer.id)} does not command squad ${quote(squad)}`);
  }
  if (peer.squads.length === 0) return noAuthority(`${quote(peer.id)} commands no squad yet`);
  const named = order.squads ? [...new Set(order.squads)] : peer.squads;
  const { formation } = order;
  if (formation === undefined) return { ok: true, squads: named };
  const squads = named.filter((squad) => formationOf(squad) === formation);
  if (squads.length > 0) return { ok: true, squads };
  return notOwner(`${quote(peer.id)} commands no squad in formation ${quote(formation)}`);
}
