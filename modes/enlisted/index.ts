import { savedMap, savedValues, type Mode } from "../../actors/feature.ts";
import type { Spawn } from "../../actors/news.ts";
import { ownUnitChecks } from "../../actors/squad/own-units.ts";
import type { World } from "../../actors/world.ts";
import { recordAt } from "../../field/units/unit-table.ts";
import { assertDefined } from "../../model/assert.ts";
import { LIMITS } from "../../model/limits.ts";
import { rememberRecent } from "../../model/recent.ts";
import { definitionNamed } from "../../model/registry.ts";
import { accept, wrongState } from "../../model/result.ts";
import { ArmyCache } from "./army-cache.ts";
import { armyIn, authorityChecks } from "./authority.ts";
import { isAfterSpawnPhase, isOfParty, type Enlistments } from "./enlistment.ts";
import { enlist, positionBehindArmies } from "./joining.ts";
import { releaseParty, type Leaver } from "./leavers.ts";
import { checkSurvivors, keepInRanks, placeLateSpawns } from "./placing.ts";
import { bringUpRetinues, freeRetinues, retinuesWith } from "./retinues.ts";
import { RetryWindows } from "./retry-windows.ts";
import { partySize, refuseParty } from "./rules.ts";
import { startFades, stayBackChecks, staysBack } from "./stay-backs.ts";
import { setTier } from "./tiers.ts";
import { sendWave } from "./waves.ts";

/** Players serve in a lord's army, and are placed in it once it is there. */
export function enlisted(world: World): Mode {
  const { field, clock, battle, peers, squads, formations, spawner, departures } = world;
  const settings = world.settings.enlisted;
  const enlistments: Enlistments = new Map();
  const leavers = new Map<string, Leaver>();
  const windows = new RetryWindows(world, enlistments);
  let startedAt = 0;
  /** Sides whose first spawn ticks are over, while delayed squads still hold the spawn phase open. */
  const mustered = new Map<string, true>();
  const noteMustered = (spawns: readonly Spawn[]): void => {
    if (battle.state !== "spawning") return;
    for (const side of new Set(spawns.flatMap(({ record }) => (isOfParty(record) ? [] : record.side)))) {
      const isDue = ({ record, due }: Spawn): boolean =>
        due <= clock.ticks + 1 && record.side === side && !isOfParty(record);
      if (!spawner.queue.entries.some(isDue)) mustered.set(side, true);
    }
  };

  const armies = (): ArmyCache => new ArmyCache(world, enlistments);

  battle.on("spawnPhaseBegan", () => {
    startedAt = clock.ticks;
    positionBehindArmies(world, enlistments);
  });
  peers.on("placingBegan", (peer) => windows.open({ peer, ticks: 0, attempts: 0 }));
  peers.on("placingEnded", (peer) => windows.close(peer));
  squads.on("faded", (_, { units }) => departures.removeUnits(units, "stayedBack"));

  return {
    systems: {
      "enlisted.startFades": () => startFades(squads, battle, settings.fadeTicks),
      "enlisted.sendWaves"() {
        for (const wave of settings.waves)
          if (startedAt + Math.max(1, wave.after) === clock.ticks && battle.state !== "lobby")
            sendWave(world, wave);
      },
      "enlisted.keepInRanks"() {
        bringUpRetinues(world, armies());
        keepInRanks(world, enlistments);
      },
      "enlisted.placePlayers": () => windows.tick(clock.ticks),
    },
    checks: [
      ownUnitChecks(field, squads),
      authorityChecks(world, enlistments),
      stayBackChecks(field, squads),
    ],
    handlers: {
      join(request) {
        const asked = leavers.has(request.peer) ? { ...request, retinue: 0, companions: [] } : request;
        const refusal =
          refuseParty(settings, asked, definitionNamed(world.registry, request.definition), (unit) =>
            spawner.isTaken(unit),
          ) ?? spawner.refuseTooMany(partySize(asked));
        if (refusal) return refusal;
        enlist(
          world,
          enlistments,
          request,
          leavers.get(request.peer),
          isAfterSpawnPhase(battle) || mustered.has(request.side),
        );
        leavers.delete(request.peer);
        return accept();
      },
      setTier({ peer, tier }) {
        setTier(world, assertDefined(enlistments.get(peer), "an enlistment"), tier);
        bringUpRetinues(world, armies());
        return accept();
      },
      changeSide: () => wrongState("an enlisted player serves one army; leave, and join the other"),
    },
    on: {
      unitsSpawned({ spawns }) {
        noteMustered(spawns);
        placeLateSpawns(world, enlistments, spawns);
        for (const { record } of spawns) if (record.peer !== null) peers.send(record.peer, { type: "PLACE" });
      },
      membersChanged: ({ squad, left }) => left.length > 0 && checkSurvivors(world, enlistments, squad),
      spawnPhaseEnded: () => mustered.clear(),
      peerLeaving({ peer }) {
        const hasFallen = peers.last(peer).matches({ present: { standing: "fallen" } });
        const leaver = releaseParty(world, assertDefined(enlistments.get(peer), "an enlistment"), hasFallen);
        if (battle.state !== "lobby") rememberRecent(leavers, peer, leaver, LIMITS.peers);
        enlistments.delete(peer);
      },
      peerLeft({ squads: left }) {
        freeRetinues(world, left);
        bringUpRetinues(world, armies());
      },
    },
    saved: {
      enlistments: savedValues(enlistments, ({ peer }) => peer),
      leavers: savedMap(leavers),
      mustered: savedMap(mustered),
      retryWindows: windows,
      waves: { save: () => startedAt, restore: (saved: number) => void (startedAt = saved) },
    },
    commanded: (formation) =>
      armyIn(world, formations.of(formation).context.side, formation)?.concat(
        retinuesWith(world, armies(), formation),
      ),
    unitView(view, row) {
      if (view.squad === null || !staysBack(squads, recordAt(field, row))) return;
      const gone = squads.of(view.squad).context.deadlines.FADED;
      view.opacity = gone == null ? 1 : (gone - clock.ticks) / settings.fadeTicks;
    },
    explain(unit) {
      if (unit.peer !== null) return [windows.explain(unit.peer)];
      return staysBack(squads, unit)
        ? ["It stays back: it holds no slot, and fades out once the spawn phase has ended."]
        : [];
    },
  };
}
