import { InputError } from "../../model/input-error.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { refuseUnregistered } from "./definitions.ts";
import type { Handlers } from "../feature.ts";
import type { World } from "../world.ts";

type Naming = {
  /** Why a squad cannot be given this entry, if it cannot. */
  refuseChange(squad: string, name: string | null): Refusal | undefined;
  /** Gives a new squad the entry that its spec names, and one that is split off that of its parent. */
  handlers(
    give: (squad: string, name: string) => void,
    inherit: (squad: string, parent: string) => void,
  ): Handlers;
};

/** What drivers and behaviours have in common: a squad has one of the registry's, by name. */
export function namedForSquads(
  world: World,
  kind: "driver" | "behaviour",
  known: ReadonlyMap<string, unknown>,
): Naming {
  const refuseName = (name: string | null | undefined): Refusal | undefined =>
    name == null ? undefined : refuseUnregistered(kind, name, known);
  return {
    refuseChange: (squad, name) =>
      world.squads.get(squad) ? refuseName(name) : refuse("unknown", `there is no squad ${quote(squad)}`),
    handlers: (give, inherit) => ({
      createSquad(spec, next) {
        const name = spec[kind];
        const reply = refuseName(name) ?? next(spec);
        if (reply.ok && name !== undefined) give(reply.squad, name);
        return reply;
      },
      split(request, next) {
        const reply = next(request);
        if (reply.ok) inherit(reply.squad, request.squad);
        return reply;
      },
    }),
  };
}

/** Throws if a snapshot names an entry that the registry lacks. */
export function needRegistered(kind: string, name: string, known: ReadonlyMap<string, unknown>): void {
  const refusal = refuseUnregistered(kind, name, known);
  if (refusal)
    throw new InputError(`The snapshot needs the registry that it was taken with: ${refusal.message}`);
}
