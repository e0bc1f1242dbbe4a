import { removeUnits } from "../../actors/squad/departures.ts";
import type { Feature } from "../../actors/feature.ts";
import type { World } from "../../actors/world.ts";
import { anchorOf, recordAt, recordOf, type UnitRecord } from "../../field/units/unit-table.ts";
import { refuse, type Refusal } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { isAfterSpawnPhase } from "./enlistment.ts";

/** Squads whose stay-backs begin to fade in one tick, so that they do not all leave in one either. */
const FADES_PER_TICK = 8;

export const staysBack = ({ squads }: World, { id, rank, squad }: UnitRecord): boolean =>
  rank === "companion" &&
  squad !== null &&
  squads.of(squad).context.members.some((member) => member.stayBack && member.id === id);

/** Fades out companions who stay back once the spawn phase is over, and keeps them from going in any other way. */
export function stayBacksPart(world: World): Feature {
  const { squads, field } = world;
  const { fadeTicks } = world.settings.enlisted;
  const queued = new Set<string>();
  squads.index((squad, after) => {
    if (after.hasTag("stayBacksQueued")) queued.add(squad);
    else queued.delete(squad);
  });
  world.sequence.listen(world.signals.ticks.stream$, () => {
    if (queued.size === 0 || !isAfterSpawnPhase(world)) return;
    const mustered = [...queued]
      .filter((squad) => !squads.of(squad).matches({ serving: { slots: "waitingForFormation" } }))
      .sort((a, b) => anchorOf(field, a).serial - anchorOf(field, b).serial);
    for (const squad of mustered.slice(0, FADES_PER_TICK))
      squads.send(squad, { type: "FADE", ticks: fadeTicks });
  });
  squads.on("faded", (_, { units }) => removeUnits(world, units, "stayedBack"));

  const isLeaving = (unit: string): boolean => {
    const record = recordOf(field, unit);
    return record !== undefined && staysBack(world, record);
  };
  const refuseRemoval = (units: readonly string[]): Refusal | undefined => {
    const unit = units.find(isLeaving);
    if (unit !== undefined)
      return refuse("wrongState", `unit ${quote(unit)} is staying back, and will leave the field by itself`);
  };
  return {
    name: "stayBacks",
    handlers: {
      kill: (request, next) => refuseRemoval([request.unit]) ?? next(request),
      dismiss: (request, next) => refuseRemoval([request.unit]) ?? next(request),
      disband: (request, next) =>
        refuseRemoval(squads.get(request.squad)?.context.members.map(({ id }) => id) ?? []) ?? next(request),
    },
    unitView(view, row) {
      if (view.squad === null || !staysBack(world, recordAt(field, row))) return;
      const gone = squads.of(view.squad).context.deadlines.FADED;
      view.opacity = gone == null ? 1 : (gone - world.clock.ticks) / fadeTicks;
    },
    explain: (unit) =>
      isLeaving(unit)
        ? ["It stays back: it holds no slot, and fades out once the spawn phase has ended."]
        : [],
  };
}
