import type { World } from "../actors/world.ts";
import type { Checked, Reply, RequestType } from "../model/requests.ts";
import type { Battle } from "./battle.ts";
import { createBulk } from "./bulk.ts";
import { explain } from "./explain.ts";
import { preview } from "./preview.ts";
import { createQueries } from "./reading.ts";
import { readRequest, type RequestPath } from "./request-path.ts";
import { hashOf, snapshotOf } from "./saved-battle.ts";
import { listen, watchActor } from "./watching.ts";

/** The public face of a world: each method is a request, a view or a stream. */
export function createFacade(world: World, path: RequestPath): Battle {
  const { outbox } = world;
  const ask = <Type extends RequestType>(type: Type, fields?: object, more?: object): Reply<Type> =>
    // A string or a list would spread into a field for each of its items.
    path.submit(() =>
      typeof fields === "string" || Array.isArray(fields) ? fields : { ...fields, ...more, type },
    ) as Reply<Type>;

  return {
    ...createQueries(world),
    get state() {
      return path.isStopped ? "ended" : world.battle.state;
    },
    get ticks() {
      return world.clock.ticks;
    },
    get accepted() {
      return outbox.accepted;
    },
    terrain: world.terrain,

    start: () => ask("start"),
    tick: (count = 1) => path.tick(count),
    stop: () => path.stop(),
    request: (request) =>
      path.submit(() => request, request?.type === "order" ? request.peer : undefined) as never,

    createSquad: (spec) => ask("createSquad", spec),
    recruit: (squad, members) => ask("recruit", { squad, members }),
    dismiss: (unit) => ask("dismiss", { unit }),
    disband: (squad) => ask("disband", { squad }),
    transfer: (unit, to) => ask("transfer", { unit, to }),
    detach: (unit) => ask("detach", { unit }),
    merge: (into, from) => ask("merge", { into, from }),
    split: (squad, units) => ask("split", { squad, units }),
    setRole: (unit, role) => ask("setRole", { unit, role }),
    setOwner: (squad, owner) => ask("setOwner", { squad, owner }),
    setDriver: (squad, driver) => ask("setDriver", { squad, driver }),
    setBehaviour: (squad, behaviour, input) => ask("setBehaviour", { squad, behaviour, input }),
    addBehaviour: (squad, behaviour, input) => ask("addBehaviour", { squad, behaviour, input }),
    removeBehaviour: (squad, behaviour) => ask("removeBehaviour", { squad, behaviour }),
    signal: (squad, event) => ask("signal", { squad, event }),
    appoint: (formation, unit) => ask("appoint", { formation, unit }),
    kill: (unit, by) => ask("kill", { unit, by }),
    damage: (unit, amount, by) => ask("damage", { unit, amount, by }),
    setRelation: (a, b, relation) => ask("setRelation", { a, b, relation }),
    setData: (target, data) => ask("setData", target, { data }),
    setPosition: (unit, at, facing) => ask("setPosition", { unit, at, facing }),
    command: (target, order) => ask("command", target, { order }),
    preview: (target, order) =>
      path.work(() => {
        const read = readRequest(world, () => ({
          ...target,
          order,
          type: "peer" in target ? "order" : "command",
        }));
        return read.ok ? preview(world, read.request as Checked<"command" | "order">) : read;
      }),
    addModifier: (target, modifier) => ask("addModifier", target, { modifier }),
    removeModifier: (modifier, target) => ask("removeModifier", target, { modifier }),
    assignTask: (task) => ask("assignTask", { task }),
    cancelTask: (task) => ask("cancelTask", { task }),
    addObstacle: (obstacle) => ask("addObstacle", obstacle),
    removeObstacle: (obstacle) => ask("removeObstacle", { obstacle }),

    join: (spec) => ask("join", spec),
    setTier: (peer, tier) => ask("setTier", { peer, tier }),
    changeSide: (peer, side) => ask("changeSide", { peer, side }),
    disconnect: (peer) => ask("disconnect", { peer }),
    reconnect: (peer) => ask("reconnect", { peer }),
    leave: (peer) => ask("leave", { peer }),
    chat: (message, to) => ask("chat", { message, to }),
    log: (level, message) => ask("log", { level, message }),
    order: (peer, order) => path.submit(() => ({ type: "order", peer, order }), peer) as Reply<"order">,

    explain: (unit) => explain(world, unit),
    bulk: createBulk(world, path),

    events$: outbox.events$,
    on: (type, handler) => listen(outbox, type, handler),
    actor: (kind, ...[id, name]) => watchActor(world, kind, id, name) as never,
    transitions$: outbox.guarded("transitions$", outbox.transitions.stream$),
    spawnTicks$: outbox.guarded("spawnTicks$", outbox.spawnTicks.stream$),
    orders$: outbox.guarded("orders$", outbox.orders.stream$),
    retryWindows$: outbox.guarded("retryWindows$", outbox.retryWindows.stream$),
    requests$: outbox.guarded("requests$", outbox.requests.stream$),
    ticks$: outbox.guarded("ticks$", outbox.ticks.stream$),

    hash: () => hashOf(world),
    snapshot: () => snapshotOf(world, path.rateLimit),
  };
}
