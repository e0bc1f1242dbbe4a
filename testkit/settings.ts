import fc, { type Arbitrary } from "fast-check";
import type { Box, Settings, SettingsInput } from "../index.ts";
import { MOST_GRACE_SECONDS } from "./bursts.ts";
import { between, facing, fields, listOf, oneIn, pointIn, side } from "./values.ts";

type Captain = NonNullable<SettingsInput["captain"]>;

/** It applies in every mode. */
const graceSeconds = between(0, MOST_GRACE_SECONDS);

/** Seconds are few throughout, so that a small battle meets every deadline. */
function captainSettings(arena: Box, troop: Arbitrary<string>, definitions: string[]): Arbitrary<Captain> {
  const ground = fields({ at: pointIn(arena), facing });
  const always = {
    enabled: oneIn(8, fc.constant(false)),
    mergedSide: oneIn(3, side),
    realFormationIndex: oneIn(4, fc.nat(7)),
    teamCap: between(1, 3),
    botsPerSide: fc.oneof(between(0, 7), fields({ attacker: between(0, 9), defender: between(0, 9) })),
    definition: definitions.length > 0 ? oneIn(2, fc.constantFrom(...definitions)) : fc.constant(undefined),
    deal: oneIn(2, fc.constant("blocks" as const)),
    waves: oneIn(4, listOf(fields({ after: between(1, 30), bots: between(0, 4) }), 1, 2)),
    grounds: fields({ attacker: ground, defender: ground }),
    troops: oneIn(2, listOf(troop, 1, 2)),
    aiCaptains: oneIn(3, fc.constant(true)),
    graceSeconds,
    takeoverSeconds: between(0, 2),
  };
  const match = fields({
    ...always,
    rounds: between(1, 3),
    deploymentSeconds: between(0, 2),
    roundSeconds: between(1, 8),
    capture: fields({ radius: between(3, 8), enemyRadius: between(1, 6), seconds: between(0, 2) }),
    morale: fields({ rate: fc.constantFrom(0.05, 0.5), lastFlagSeconds: between(1, 5) }),
  });
  const flagged = fc.tuple(match, between(0, 3), pointIn(arena)).map(([settings, count, anywhere]) => {
    const { attacker, defender } = settings.grounds;
    return { ...settings, flags: [attacker.at, anywhere, defender.at].slice(0, count) };
  });
  return fc.oneof(fields({ ...always, grounds: oneIn(2, always.grounds) }), flagged);
}

const enlistedSettings = (troop: Arbitrary<string>): Arbitrary<SettingsInput["enlisted"]> =>
  fields({
    kind: fc.constantFrom("field", "field", "siege", "naval"),
    formationByGear: oneIn(2, fc.constant(true)),
    waves: oneIn(5, listOf(fields({ side, after: between(0, 30), size: between(1, 4), troop }), 1, 2)),
    attempts: oneIn(2, between(1, 12)),
    fadeTicks: oneIn(2, between(1, 10)),
  });

/** Settings for a small battle in one mode. Most tick slowly, which covers more battle time for the same work. */
export const anySettings = (
  mode: Settings["mode"],
  arena: Box,
  troop: Arbitrary<string>,
  definitions: string[],
): Arbitrary<SettingsInput> =>
  fields({
    seed: oneIn(2, between(2, 999)),
    axes: oneIn(3, fc.constant("yUp" as const)),
    mode: fc.constant(mode),
    tickRate: fc.constantFrom(5, 5, 5, 8, 8, 10, 10, 10, 10, 15, 20, 30, 60),
    movement: oneIn(5, fc.constant("external" as const)),
    combat: oneIn(3, fc.constant("builtin" as const)),
    figures: fields({ spawnsPerTick: between(1, 6), retreatDistance: between(5, 15) }),
    captain: mode === "captain" ? captainSettings(arena, troop, definitions) : fields({ graceSeconds }),
    enlisted: mode === "enlisted" ? enlistedSettings(troop) : fc.constant(undefined),
  });
