import { savedField, savedMap, type Mode } from "../../actors/feature.ts";
import { ownUnitChecks } from "../../actors/squad/own-units.ts";
import type { World } from "../../actors/world.ts";
import { isSide, SIDES } from "../../model/captain.ts";
import { accept, invalid } from "../../model/result.ts";
import { quote } from "../../model/text.ts";
import { refuseEnlistment } from "../../rules/enlistment-fields.ts";
import { leaderOf, scoreOf } from "../../rules/score.ts";
import { fillPlaces, findPlace, refuseSide } from "./admission.ts";
import { AiCaptains } from "./ai-captains.ts";
import { Dealer } from "./dealing.ts";
import { Deployment } from "./deployment.ts";
import { checkFlags, warnOfFlagsInWalls } from "./flags.ts";
import { matchView } from "./match-view.ts";
import { captainsOf, isMerged } from "./places.ts";
import { announceRound, clearField, endIfWipedOut, endRound } from "./rounds.ts";
import { planSpawns } from "./spawn-plan.ts";
import { startPositions } from "./start-positions.ts";
import { holdTroops, takeOver } from "./takeover.ts";

/** Two sides of captains, each commanding their own part of their side's troops. */
export function captain(world: World): Mode {
  const { settings, field, battle, peers, squads, departures, publish } = world;
  const ai = new AiCaptains(world);
  const dealer = new Dealer(world);
  const deployment = new Deployment(world);

  battle.on("spawnPhaseBegan", () => {
    const { round } = battle.context;
    if (round > 1) clearField(world);
    else warnOfFlagsInWalls(field, world.log);
    for (const side of SIDES) {
      ai.makeRoom(side);
      fillPlaces(world, side);
      if (settings.captain.aiCaptains) ai.fill(side);
    }
    publish({ type: "round.began", round });
    deployment.fronts = startPositions(field, world.terrain);
    planSpawns(world, deployment.fronts);
  });
  battle.on("fightBegan", () => {
    endIfWipedOut(world);
    deployment.release();
  });
  battle.on("flagTaken", (_, { at, side }) => publish({ type: "flag.taken", at: { ...at }, side }));
  battle.on("roundCalled", (_, { by }) => endRound(world, by));
  battle.on("roundEnded", (_, { result }) => announceRound(publish, result));
  peers.on("seeksBot", (peer) => takeOver(world, peer));
  peers.on("dropped", (peer) => holdTroops(world, peer));

  const offerBots = (squad: string): void => {
    const owner = squads.get(squad)?.context.owner;
    if (owner != null) takeOver(world, owner);
  };
  const giveUpPlace = (peer: string): void => {
    const snapshot = peers.last(peer);
    const isPlaying = battle.state !== "lobby" && battle.state !== "ended";
    const holdsPlace = !snapshot.matches({ present: { standing: "spectating" } }) && !ai.ids.has(peer);
    if (settings.captain.aiCaptains && isPlaying && holdsPlace) ai.standIn(snapshot.context);
  };
  return {
    systems: {
      // A side can also empty by its last squad going over to the enemy, or its last wave finding no room.
      "captain.checkWipeOut": () => battle.context.match && endIfWipedOut(world),
      "captain.notePositions": () => deployment.notePositions(),
      "captain.holdAtLine": () => deployment.holdAtLine(),
      "captain.checkFlags": () => checkFlags(field, battle),
    },
    checks: [
      {
        setRelation: ({ a, b, relation }) =>
          a !== b && isSide(a) && isSide(b) && relation !== "enemy"
            ? invalid("in Captain mode the attacker and the defender are always enemies")
            : undefined,
      },
      ownUnitChecks(field, squads),
      { join: refuseEnlistment },
      { createSquad: refuseSide, join: refuseSide, changeSide: refuseSide },
    ],
    handlers: {
      join(request) {
        peers.add(request, settings.captain.takeoverSeconds);
        findPlace(world, ai, request.peer, request.side);
        return accept();
      },
      changeSide({ peer, side }) {
        const { context } = peers.of(peer);
        if (context.side === side) return accept();
        if (ai.ids.has(peer)) return invalid(`${quote(peer)} is an AI captain, and keeps to its side`);
        giveUpPlace(peer);
        peers.send(peer, { type: "SPECTATE" });
        const left = departures.releaseTroops(context);
        peers.changeSide(peer, side);
        dealer.dealAgain(peer, context.side, left);
        if (battle.state === "lobby") fillPlaces(world, context.side);
        findPlace(world, ai, peer, side);
        return accept();
      },
    },
    on: {
      squadMoved({ squad }) {
        // The squad may be gone by now, if a new round has begun in the same tick.
        peers.startCommanding(squads.get(squad)?.context.owner);
        offerBots(squad);
      },
      membersChanged: ({ squad, joined }) => joined.length > 0 && offerBots(squad),
      unitsSpawned: ({ spawns }) => dealer.add(spawns.flatMap(({ id, squad }) => (squad === null ? id : []))),
      unitRemoved: ({ record: { side } }) => isSide(side) && endIfWipedOut(world, [side]),
      spawnPhaseEnded: () => dealer.dealAll(),
      peerLeaving: ({ peer }) => giveUpPlace(peer),
      peerLeft({ peer, side, squads: left }) {
        ai.ids.delete(peer);
        dealer.dealAgain(peer, side, left);
        if (battle.state === "lobby") fillPlaces(world, side);
      },
      matchEnded() {
        const score = scoreOf(battle.context.results);
        publish({ type: "match.ended", winner: leaderOf(score), score });
      },
    },
    saved: {
      dealing: savedField(dealer, "undealt"),
      deployment: savedField(deployment, "fronts"),
      aiCaptains: {
        save: () => [...ai.ids],
        restore: (saved: string[]) => saved.forEach((id) => ai.ids.add(id)),
      },
      givenUp: savedMap(ai.givenUp),
    },
    // A squad of nobody's may stand in a formation that the host names.
    formationFor: (side, owner, named) =>
      isMerged(settings, side) && (owner !== null || named === undefined)
        ? settings.captain.realFormationIndex
        : named,
    peerView: (view) => void (view.ai = ai.ids.has(view.id)),
    ai: () => ({
      // The team AI gives no orders on a merged side while a captain of it has a squad.
      sides: SIDES.filter(
        (side) =>
          !isMerged(settings, side) ||
          captainsOf(peers, side).every((peer) => squads.ownedBy(peer).length === 0),
      ),
      peers: ai.ids,
    }),
    match: () => matchView(field, battle, world.clock.ticks),
  };
}
