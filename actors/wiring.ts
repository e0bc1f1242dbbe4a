import type { FieldReport } from "../field/field.ts";
import { endMarch } from "../field/movement/arrival.ts";
import { face, halt, startMarch, startSearch, startSettling } from "../field/movement/march.ts";
import { removeAnchor } from "../field/movement/members.ts";
import { closeFiles, openFiles } from "../field/movement/slots.ts";
import { setWaiting } from "../field/movement/turns.ts";
import { anchorOf } from "../field/units/unit-table.ts";
import type { OrderEnd } from "../machines/squad-setup.ts";
import { targetOf } from "../model/orders.ts";
import { quote } from "../model/text.ts";
import { marchEvent, type News } from "./news.ts";
import type { World } from "./world.ts";

/** How news is passed on, and how the field's reports are. */
export type Wiring = { onNews(news: News): void; report(report: FieldReport): void };

/** Connects the charts to each other, to the field and to the features. All of it runs in its turn in the queue. */
export function wire(world: World): Wiring {
  const notifyFeatures = (news: News): void => {
    for (const { on } of world.features) (on?.[news.type] as Notify | undefined)?.(news);
  };
  wireSquads(world, notifyFeatures);
  wireSubFormations(world);
  wirePeers(world, notifyFeatures);
  wireBattle(world, notifyFeatures);
  return {
    onNews(news) {
      handleNews(world, news);
      notifyFeatures(news);
    },
    report: world.queue.connect((report: FieldReport) => handleReport(world, report)),
  };
}

type Notify = (news: News) => void;

function wireSquads(
  { squads, subFormations, slots, movement, views, publish }: World,
  notifyFeatures: Notify,
): void {
  squads.on("allPresent", (squad) => {
    if (squads.get(squad) && subFormations.of(squad).hasTag("layingOut")) slots.lay(squad);
  });
  squads.on("activated", (squad) => {
    publish({ type: "squad.activated", squad });
    notifyFeatures({ type: "squadActivated", squad });
  });
  squads.on("orderBegan", (squad, { issued }) => squads.get(squad) && movement.begin(squad, issued));
  squads.on("hostOrderBegan", (squad, began) => notifyFeatures({ ...began, squad }));
  squads.on("orderEnded", (squad, ended) => {
    const { issued, outcome, march, by } = ended;
    if (march) publish(marchEvent(squad, march, by));
    publish({ type: "order.ended", order: issued.id, squad, outcome });
    movement.end(squad, issued, ended);
    notifyFeatures({ ...ended, squad });
  });
  squads.on("halted", (squad) => subFormations.halt(squad));
  squads.on("controlChanged", (squad) => {
    squads.cancelOrders(squad, "replaced", (_, issued) => !squads.obeys(squad, issued));
    if (squads.get(squad)) notifyFeatures({ type: "controlChanged", squad });
  });
  squads.on("disbanded", (squad) => {
    publish({ type: "squad.disbanded", squad, last: views.squad(squad) });
    subFormations.send(squad, { type: "DISSOLVE" });
    movement.lastMoves.delete(squad);
    notifyFeatures({ type: "squadDisbanded", squad });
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
  subFormations.on("planningBegan", (squad, { destination }) =>
    startSearch(field, anchorOf(field, squad), destination),
  );
  subFormations.on("marchBegan", (squad) => startMarch(field, anchorOf(field, squad)));
  subFormations.on("waitBegan", (squad) => setWaiting(anchorOf(field, squad), true));
  subFormations.on("waitEnded", (squad) => setWaiting(anchorOf(field, squad), false));
  subFormations.on("settlingBegan", (squad) => startSettling(field, anchorOf(field, squad)));
  subFormations.on("settled", (squad) => {
    const blockage = endMarch(field, anchorOf(field, squad));
    const end: OrderEnd = blockage
      ? { outcome: "blocked", ...blockage }
      : { outcome: "done", march: "arrived" };
    const snapshot = squads.of(squad);
    // An order with a target lasts until that is gone.
    if (snapshot.hasTag("endsOnArrival") && targetOf(snapshot.context.orders.current?.order) === undefined)
      squads.send(squad, { type: "FINISHED", ...end });
  });
  subFormations.on("halted", (squad) => halt(field, anchorOf(field, squad)));
  subFormations.on("faced", (squad, { facing }) => face(field, anchorOf(field, squad), facing));
  subFormations.on("dissolved", (squad) => {
    removeAnchor(field, anchorOf(field, squad));
    subFormations.remove(squad);
    squads.remove(squad);
    squads.data.delete(squad);
  });
}

function wirePeers({ peers, departures, views, log, publish, post }: World, notifyFeatures: Notify): void {
  peers.on("left", (peer) => {
    const last = views.peer(peer);
    notifyFeatures({ type: "peerLeaving", peer });
    const squads = departures.releaseTroops(peers.of(peer).context);
    peers.remove(peer);
    log.info("Spawn", `${quote(peer)} has left`);
    publish({ type: "peer.left", peer, last });
    post({ type: "peerLeft", peer, side: last.side, squads });
  });
}

function wireBattle({ battle, field, log }: World, notifyFeatures: Notify): void {
  battle.on("spawnPhaseEnded", () => {
    log.info("Spawn", `The spawn phase has ended, with ${field.rows.size} units on the field`);
    notifyFeatures({ type: "spawnPhaseEnded" });
  });
  battle.on("matchEnded", () => notifyFeatures({ type: "matchEnded" }));
}

function handleNews({ formations, peers, field }: World, news: News): void {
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

function handleReport({ squads, subFormations, publish }: World, report: FieldReport): void {
  if (report.type === "teleported") return publish({ ...report, type: "unit.teleported" });
  if (report.type === "rerouted") return publish({ ...report, type: "squad.rerouted" });
  const { squad } = report;
  if (!subFormations.get(squad)) return;
  if (report.type === "roomAhead") subFormations.fitWidth(squad, report.width);
  else if (report.type === "routeOutdated") subFormations.replan(squad);
  else if (report.type === "turned") squads.send(squad, { type: "TURNED" });
  else subFormations.send(squad, { type: REPORTED[report.type] });
}

const REPORTED = {
  pathFound: "PATH_FOUND",
  reachedEnd: "REACHED_END",
  settled: "SETTLED",
  blocked: "BLOCKED",
  mustWait: "WAIT",
  mayGo: "GO_ON",
  remounted: "RESHAPE",
} as const;
