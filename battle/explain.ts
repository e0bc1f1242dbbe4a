import type { World } from "../actors/world.ts";
import type { Field } from "../field/field.ts";
import type { UnitRecord } from "../field/units/record.ts";
import { recordAt } from "../field/units/unit-table.ts";
import { printable, quote } from "../model/text.ts";
import { explainIntent, explainSpeed } from "./explain-intent.ts";
import { explainLastMove, explainMarch, explainSlot } from "./explain-squad.ts";

/** Why this slot, this intent and this speed, a line for each. */
export function explain(world: World, unit: string): string {
  if (typeof unit !== "string") return "explain takes the id of a unit, which is a string.";
  const row = world.field.rows.get(unit);
  if (row === undefined) return explainAbsence(world, unit);
  return [
    ...ownLines(world, row),
    ...explainSides(world.field, recordAt(world.field, row).side),
    ...world.features.flatMap((feature) => feature.explain?.(recordAt(world.field, row)) ?? []),
    ...explainData(world, recordAt(world.field, row)),
  ].join("\n");
}

function ownLines(world: World, row: number): string[] {
  const { id, role, squad, side, troop } = recordAt(world.field, row);
  const who = `Unit ${quote(id)}, of the troop ${quote(troop)}, has the role ${quote(role)} on the side ${quote(side)}`;
  if (squad === null) return [`${who}. It is in no squad, so it has no slot and stands where it is.`];
  const heading = `${who}, in squad ${quote(squad)}.`;
  const snapshot = world.squads.of(squad);
  if (snapshot.matches({ serving: { slots: "waitingForFormation" } }))
    return [heading, `It has no slot and stands still: ${explainWait(world, squad)}.`];
  return [
    heading,
    `Slot: ${explainSlot(world, squad, row)}.`,
    `Squad: ${explainMarch(world, squad)}.`,
    `Intent: ${explainIntent(world.field, row)}.`,
    `Speed: ${explainSpeed(world.field, row)}.`,
    ...explainLastMove(world, squad),
  ];
}

function explainSides({ relations }: Field, side: string): string[] {
  const others = relations
    .list()
    .filter(({ a, b }) => a === side || b === side)
    .map(
      ({ a, b, relation }) =>
        `${quote(a === side ? b : a)} is ${relation === "ally" ? "an ally" : "neutral"}`,
    );
  return others.length > 0 ? [`Sides: ${others.join(", ")}; any other is an enemy.`] : [];
}

const explainData = ({ squads }: World, { data, squad }: UnitRecord): string[] =>
  Object.entries({ Data: data, "Squad data": squads.data.get(squad ?? "") }).flatMap(([label, json]) =>
    json === undefined ? [] : `${label}: ${printable(JSON.stringify(json))}`,
  );

function explainWait(world: World, squad: string): string {
  const { awaited, orders } = world.squads.of(squad).context;
  const cause =
    world.battle.state === "lobby"
      ? "its squad waits in the lobby until start() is called"
      : `its squad waits for its formation, with ${awaited} more to spawn or be dealt`;
  return orders.queue.length > 0 ? `${cause}, and keeps its orders until then` : cause;
}

function explainAbsence(world: World, id: string): string {
  const spawn = world.spawner.queue.has(id) && world.spawner.queue.entries.find((entry) => entry.id === id);
  if (spawn) {
    const turn = spawn.due > world.clock.ticks ? `is due at tick ${spawn.due}` : "waits its turn";
    return `Unit ${quote(id)} has not spawned yet: it ${world.battle.state === "lobby" ? "waits in the lobby until start() is called" : turn}.`;
  }
  const squad = world.squads.get(id)?.context;
  if (!squad) return `There is no unit ${quote(id)}: it has died or left the field, or it never existed.`;
  const [member] = squad.members;
  const advice = member ? `ask about a member, such as ${quote(member.id)}` : explainWait(world, id);
  return `There is no unit ${quote(id)}, but there is a squad of that id: ${advice}.`;
}
