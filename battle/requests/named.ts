import type { Checks } from "../../actors/feature.ts";
import type { Needs } from "../../actors/world.ts";
import { requestSchema } from "../../model/requests.ts";
import { noSuch, type Refusal } from "../../model/result.ts";

/** Refuses a request that names a squad, a unit or a peer that does not exist. It runs before any other check. */
export function existenceChecks({ field, squads, peers }: Needs<"field" | "squads" | "peers">): Checks {
  const squad = (id?: string): Refusal | undefined =>
    id === undefined || squads.get(id) ? undefined : noSuch("squad", id);
  const unit = (id?: string | null): Refusal | undefined =>
    id == null || field.rows.has(id) ? undefined : noSuch("unit", id);
  const peer = (id?: string | null): Refusal | undefined =>
    id == null || peers.get(id) ? undefined : noSuch("peer", id);
  const named = (request: {
    squad?: string;
    unit?: string | null;
    peer?: string;
    owner?: string | null;
  }): Refusal | undefined =>
    squad(request.squad) ?? unit(request.unit) ?? peer(request.peer) ?? peer(request.owner);
  return {
    ...Object.fromEntries(requestSchema.options.map(({ shape }) => [shape.type.value, named])),
    join: undefined,
    transfer: (request) => unit(request.unit) ?? squad(request.to),
    merge: ({ into, from }) => squad(into) ?? squad(from),
    split: (request) => named(request) ?? request.units.map(unit).find(Boolean),
  };
}
