import type { FieldReport } from "../field/field.ts";
import { removeAnchor } from "../field/movement/members.ts";
import { closeFiles, openFiles } from "../field/movement/slots.ts";
import { anchorOf } from "../field/units/unit-table.ts";
import { quote } from "../model/text.ts";
import type { News } from "./news.ts";
import type { World } from "./world.ts";

/** How news is passed on, and how the field's reports are. */
export type Wiring = { hear(news: News): void; report(report: FieldReport): void };

/** Connects the charts to each other, to the field and to the features. All of it runs in its turn in the queue. */
export function wire(world: World): Wiring {
  const tell = (news: News): void => {
    for (const { on } of world.features) (on?.[news.type] as Tell | undefined)?.(news);
  };
  wireSquads(world, tell);
  wireSubFormations(world);
  wirePeers(world);
  wireBattle(world, tell);
  return {
    hear(news) {
      hearNews(world, news);
      tell(news);
    },
    report: world.queue.connect((report: FieldReport) => hearReport(world, report)),
  };
}

type Tell = (news: News) => void;

function wireSquads({ squads, subFormations, slots, movement, views, publish }: World, tell: Tell): void {
  squads.on("mustered", (squad) => {
    if (squads.get(squad) && subFormations.of(squad).matches("layingOut")) slots.lay(squad);
  });
  squads.on("activated", (squad) => {
    publish({ type: "squad.activated", squad });
    tell({ type: "squadActivated", squad });
  });
  squads.on("orderBegan", (squad, { given }) => {
    if (squads.get(squad)) movement.carryOut(squad, given);
    tell({ type: "orderBegan", squad, given });
  });
  squads.on("orderEnded", (squad, { given, outcome }) => {
    publish({ type: "order.ended", order: given.id, squad, outcome });
    movement.noteEnd(squad, given, outcome);
    tell({ type: "orderEnded", squad, given, outcome });
  });
  squads.on("halted", (squad) => movement.halt(squad));
  squads.on("disbanded", (squad) => {
    publish({ type: "squad.disbanded", squad, last: views.squad(squad) });
    subFormations.send(squad, { type: "DISSOLVE" });
    movement.forget(squad);
    tell({ type: "squadDisbanded", squad });
  });
}

function wireSubFormations({ subFormations, squads, slots, field }: World): void {
  subFormations.on("laidOut", (squad) => {
    squads.send(squad, { type: "SLOTS_READY" });
    // Later changes wait for the tick, so that many cost no more than one.
    if (squads.get(squad)?.hasTag("firstTime")) slots.assign(squad);
  });
  subFormations.on("narrowed", (squad, { files }) => closeFiles(anchorOf(field, squad), files));
  subFormations.on("widened", (squad) => openFiles(anchorOf(field, squad)));
  subFormations.on("dissolved", (squad) => {
    removeAnchor(field, anchorOf(field, squad));
    subFormations.remove(squad);
    squads.remove(squad);
  });
}

function wirePeers({ peers, departures, views, log, publish, post }: World): void {
  peers.on("left", (peer) => {
    const last = views.peer(peer);
    const squads = departures.standDown(peers.of(peer).context);
    peers.remove(peer);
    log.info("Spawn", `${quote(peer)} has left`);
    publish({ type: "peer.left", peer, last });
    post({ type: "peerLeft", peer, side: last.side, squads });
  });
}

function wireBattle({ battle, field, log }: World, tell: Tell): void {
  battle.on("spawnPhaseEnded", () => {
    log.info("Spawn", `The spawn phase has ended, with ${field.rows.size} units on the field`);
    tell({ type: "spawnPhaseEnded" });
  });
  battle.on("matchEnded", () => tell({ type: "matchEnded" }));
}

function hearNews({ formations, peers, field }: World, news: News): void {
  switch (news.type) {
    case "squadMoved":
      return formations.moveSquad(news.squad, news.from, news.to);
    case "membersChanged":
      return formations.checkCaptain(field, news.formation);
    case "unitsSpawned":
      for (const { id, peer } of news.spawns.map(({ record }) => record))
        if (peer !== null) peers.send(peer, { type: "EMBODY", unit: id });
      return;
    case "unitRemoved": {
      const { id, peer } = news.record;
      if (peer !== null && peers.get(peer)?.context.unit === id) peers.send(peer, { type: "FELL" });
    }
  }
}

function hearReport({ squads, subFormations, movement, publish }: World, report: FieldReport): void {
  switch (report.type) {
    case "narrows":
      return subFormations.send(report.squad, { type: "NARROW", files: report.files });
    case "roomToWiden":
      return subFormations.send(report.squad, { type: "WIDEN" });
    case "remounted":
      return subFormations.send(report.squad, { type: "RESHAPE" });
    case "turned":
      return squads.send(report.squad, { type: "TURNED" });
    case "teleported":
      return publish({ ...report, type: "unit.teleported" });
    default:
      return movement.endMarch(report);
  }
}
