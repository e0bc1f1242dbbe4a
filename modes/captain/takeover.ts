import type { Needs } from "../../actors/world.ts";
import type { Field } from "../../field/field.ts";
import { setSteering } from "../../field/units/modifiers.ts";
import type { UnitRecord } from "../../field/units/record.ts";
import { anchorOf, recordAt, recordOf } from "../../field/units/unit-table.ts";
import { ROLES } from "../../model/member.ts";
import { quote } from "../../model/text.ts";
import { isDelegated } from "../../rules/order-book.ts";
import { listedRoleOf } from "../../rules/roles.ts";
import { Vacancies } from "../../rules/vacancies.ts";

type Deps = Needs<"field" | "peers" | "squads" | "spawner" | "orders" | "views" | "log" | "publish">;

/** Puts a fallen captain into their healthiest bot. One who has none goes on seeking. */
export function takeOver(deps: Deps, peer: string): void {
  const { field, peers } = deps;
  if (!peers.get(peer)?.matches({ present: { standing: { fallen: "seekingBot" } } })) return;
  const bots = deps.squads
    .ownedBy(peer)
    .flatMap((squad) => anchorOf(field, squad).rows)
    .filter((row) => recordAt(field, row).peer === null)
    .map((row) => ({ record: recordAt(field, row), health: deps.views.unit(row).health ?? 1 }));
  const [chosen] = bots.sort((a, b) => b.health - a.health);
  const squad = chosen?.record.squad;
  if (squad == null) return;

  const { id: unit } = chosen.record;
  chosen.record.peer = peer;
  makeSergeant(deps, squad, chosen.record);
  peers.send(peer, { type: "EMBODY", unit });
  peers.send(peer, { type: "TAKE_COMMAND" });
  deps.log.info("Formation", `${quote(peer)} takes over unit ${quote(unit)}`);
  deps.publish({ type: "peer.tookOver", peer, unit });
}

/** Whoever has led the squad meanwhile takes a free role, or failing that the one that the new sergeant gives up. */
function makeSergeant({ field, squads, spawner }: Deps, squad: string, { id, role }: UnitRecord): void {
  const { members } = squads.of(squad).context;
  const holderOf = (held: string): UnitRecord | undefined =>
    recordOf(field, members.find((it) => it.role === held)?.id);
  const former =
    holderOf(ROLES.sergeant) ?? holderOf(listedRoleOf(squads.definitionOf(squad), ROLES.sergeant));
  if (role === ROLES.sergeant) return;
  squads.setRole(squad, id, ROLES.sergeant);
  if (!former || former.id === id) return;
  const others = spawner.membersToBe(squad).toSpliced(squads.membersOf(squad).indexOf(former.id), 1);
  const free = new Vacancies(squads.definitionOf(squad), others).takeAny({ troop: former.troop });
  squads.setRole(squad, former.id, free ?? role);
}

export function stopSteering(field: Field, unit: string | null | undefined): void {
  const row = field.rows.get(unit ?? "");
  if (row !== undefined && recordAt(field, row).steered !== "here" && recordAt(field, row).steered)
    setSteering(field, row, null);
}

/** Halts the troops of a captain whose connection has dropped, unless the team AI leads them. */
export function holdTroops({ field, peers, squads, orders }: Deps, peer: string): void {
  stopSteering(field, peers.get(peer)?.context.unit);
  for (const squad of squads.ownedBy(peer))
    if (!isDelegated(squads.of(squad).context.orders))
      orders.give([squad], { type: "stop" }, "explicit", peer);
}
