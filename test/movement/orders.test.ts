import { describe, expect, it } from "vitest";
import { builtInShapes } from "../../rules/shapes/built-in.ts";
import { centreOf, gap, leastGap, membersOf, ok, tickUntil, watched } from "../battles.ts";
import { turned } from "./ground.ts";

const S = { squad: "s" };
const positions = (battle, squad = "s") => membersOf(battle, squad).map((unit) => unit.position);
const centre = (battle, squad = "s") => centreOf(positions(battle, squad));

function drill(spec = {}, config = {}) {
  const scene = watched(config);
  ok(
    scene.battle.createSquad({
      id: "s",
      side: "red",
      at: { x: 0, y: 0 },
      ...(spec.members ? {} : { size: 20 }),
      ...spec,
    }),
  );
  const arrive = (seconds = 60, each?) => {
    const before = scene.of("squad.arrived").length;
    return tickUntil(scene.battle, () => scene.of("squad.arrived").length > before, seconds, each);
  };
  const enemyAt = (at) =>
    ok(scene.battle.createSquad({ id: "enemy", side: "blue", at, size: 10, facing: { x: 0, y: -1 } }));
  return { ...scene, arrive, enemyAt };
}

describe("a move", () => {
  it.each([0, 37, 90, 180, 251])(
    "ends once, centred on its goal and facing the way it went (%i°)",
    (degrees) => {
      const { battle, of, arrive } = drill();
      const to = turned({ x: 0, y: 40 }, degrees);
      const { order } = ok(battle.command(S, { type: "move", to }));
      arrive(20);
      const arrived = positions(battle);
      battle.tick(300);
      expect(positions(battle)).toEqual(arrived);
      expect(gap(centre(battle), to)).toBeLessThan(0.01);
      for (const unit of membersOf(battle, "s")) {
        expect(gap(unit.facing, turned({ x: 0, y: 1 }, degrees))).toBeLessThan(1e-6);
        expect(unit.intent.shouldMove).toBe(false);
      }
      expect(of("squad.arrived")).toHaveLength(1);
      expect(of("order.ended")).toMatchObject([{ order, outcome: "done" }]);
    },
  );

  it("takes the facing and the width that it is given", () => {
    const { battle, arrive } = drill();
    ok(battle.command(S, { type: "move", to: { x: 0, y: 30 }, facing: { x: 5, y: 0 }, files: 4 }));
    arrive();
    expect(new Set(positions(battle).map(({ y }) => y.toFixed(1))).size).toBe(4);
    expect(battle.squad("s").facing).toEqual({ x: 1, y: 0 });
  });

  it("is replaced by another movement, but not by a shape", () => {
    const { battle, of, arrive } = drill();
    const first = ok(battle.command(S, { type: "move", to: { x: 0, y: 30 } })).order;
    battle.tick(60);
    const second = ok(battle.command(S, { type: "move", to: { x: 30, y: 0 } })).order;
    const shape = ok(battle.command(S, { type: "shape", shape: "wedge" })).order;
    arrive();
    expect(of("order.ended").map(({ order, outcome }) => [order, outcome])).toEqual([
      [first, "replaced"],
      [shape, "done"],
      [second, "done"],
    ]);
    expect(battle.squad("s").shape).toBe("wedge");
    expect(gap(centre(battle), { x: 30, y: 0 })).toBeLessThan(0.01);
  });

  it("changes nothing when it is repeated", () => {
    const { battle } = drill();
    const move = { type: "move", to: { x: 0, y: 30 } };
    const { order } = ok(battle.command(S, move));
    battle.tick(30);
    const hash = battle.hash();
    expect(battle.command(S, move)).toEqual({ ok: true, order });
    expect(battle.hash()).toBe(hash);
  });

  it("is stopped within a few steps", () => {
    const { battle, of } = drill();
    battle.command(S, { type: "move", to: { x: 0, y: 30 } });
    battle.tick(120);
    const here = centre(battle);
    battle.command(S, { type: "stop" });
    battle.tick(120);
    expect(gap(centre(battle), here)).toBeLessThan(1.4);
    expect(of("order.ended").map((event) => event.outcome)).toEqual(["replaced", "done"]);
    expect(of("squad.arrived")).toEqual([]);
  });

  it.each([9, 25, 60])(
    "goes round a queued square in order, with no stall at the corners (%i members)",
    (size) => {
      const { battle, of } = drill({ size });
      const corners = [
        [0, 30],
        [30, 30],
        [30, 0],
        [0, 0],
        [0, 30],
      ].map(([x, y]) => ({ x, y }));
      for (const to of corners) ok(battle.command(S, { type: "move", to, queue: true }));
      const visited = [];
      battle.on("squad.arrived", () => visited.push(centre(battle)));
      let [last, still, longest] = [centre(battle), 0, 0];
      tickUntil(
        battle,
        () => visited.length === 5,
        60,
        () => {
          const now = centre(battle);
          still = gap(now, last) < 0.005 ? still + 1 : 0;
          [last, longest] = [now, Math.max(longest, still)];
        },
      );
      visited.forEach((at, index) => expect(gap(at, corners[index])).toBeLessThan(0.05));
      expect(longest).toBeLessThan(15);
      expect(of("order.ended").map((event) => event.outcome)).toEqual(Array(5).fill("done"));
    },
  );

  it("refuses a 33rd queued order", () => {
    const { battle } = drill();
    const queue = (y) => battle.command(S, { type: "move", to: { x: 0, y }, queue: true });
    for (let y = 10; y <= 42; y++) ok(queue(y));
    expect(queue(50)).toMatchObject({ reason: "overLimit" });
  });

  it("can be previewed without effect, and ends on the previewed slots", () => {
    const { battle, arrive } = drill();
    const move = { type: "move", to: { x: 20, y: 20 }, files: 5 };
    const hash = battle.hash();
    const [{ slots }] = ok(battle.preview(S, move)).squads;
    expect(battle.hash()).toBe(hash);
    battle.command(S, move);
    arrive();
    for (const at of positions(battle))
      expect(Math.min(...slots.map((slot) => gap(slot, at)))).toBeLessThan(0.01);
  });
});

describe("turning", () => {
  it.each([
    [10, 10, 0],
    [30, 10, 33],
    [100, 20, 140],
  ])("moves nobody in an about-face (%i in %i files at %i°)", (size, files, degrees) => {
    const { battle } = drill({ size, files, facing: turned({ x: 0, y: 1 }, degrees) });
    const start = positions(battle);
    const facing = turned({ x: 0, y: -1 }, degrees);
    ok(battle.command(S, { type: "face", facing }));
    for (let tick = 0; tick < 120; tick++) {
      battle.tick();
      positions(battle).forEach((at, index) => expect(gap(at, start[index])).toBeLessThan(0.01));
    }
    for (const unit of membersOf(battle, "s")) expect(gap(unit.facing, facing)).toBeLessThan(1e-6);
  });

  it("pivots about the centre, toward the enemy if so ordered", () => {
    const { battle, enemyAt } = drill();
    enemyAt({ x: -40, y: 0 });
    battle.command(S, { type: "face", facing: "enemy" });
    battle.tick(300);
    expect(gap(centre(battle), { x: 0, y: 0 })).toBeLessThan(0.01);
    expect(battle.squad("s").facing).toEqual({ x: -1, y: 0 });
  });
});

describe("losses and recruits", () => {
  it.each([
    [20, 3, 0],
    [7, 5, 70],
    [4, 2, 200],
  ])(
    "has those behind a loss step up, and nobody else move (%i files of %i at %i°)",
    (files, ranks, degrees) => {
      const { battle } = drill({ size: files * ranks, files, facing: turned({ x: 0, y: 1 }, degrees) });
      const local = (unit) => turned(unit.position, -degrees);
      const before = new Map(membersOf(battle, "s").map((unit) => [unit.id, local(unit)]));
      const [victim, fell] = [...before].sort(([, a], [, b]) => b.y - a.y)[2];
      ok(battle.kill(victim));
      battle.tick(240);
      for (const unit of membersOf(battle, "s")) {
        const was = before.get(unit.id);
        const isBehind = Math.abs(was.x - fell.x) < 0.1;
        expect(gap(local(unit), { x: was.x, y: was.y + (isBehind ? 1.5 : 0) })).toBeLessThan(0.01);
      }
    },
  );

  it("assigns slots once for all the changes of a tick, and puts recruits at the rear", () => {
    const { battle } = drill({ files: 5 });
    const transitions = [];
    battle.transitions$.subscribe((transition) => transitions.push(transition.event));
    const before = positions(battle);
    ok(battle.recruit("s", [{}, {}]));
    ok(battle.recruit("s", [{}]));
    battle.tick(240);
    expect(transitions).toEqual(["JOINED", "ASSIGNED"]);
    expect(positions(battle).slice(0, 20)).toEqual(before);
    for (const { y } of positions(battle).slice(20)) expect(y).toBeCloseTo(-3.75);
  });

  it("closes the ranks at the next move", () => {
    const { battle, arrive } = drill({ size: 12, files: 4 });
    for (const unit of battle.squad("s").members.slice(0, 4)) battle.kill(unit);
    battle.tick(120);
    battle.command(S, { type: "move", to: { x: 0, y: 20 } });
    arrive();
    expect(gap(centre(battle), { x: 0, y: 20 })).toBeLessThan(0.01);
  });
});

describe("shapes", () => {
  it.each([...builtInShapes.keys()])("%s forms, marches and arrives with everyone apart", (shape) => {
    for (const size of [1, 7, 40]) {
      const { battle, arrive } = drill({ size });
      ok(battle.command(S, { type: "shape", shape }));
      ok(battle.command(S, { type: "move", to: { x: 15, y: 15 } }));
      arrive();
      expect(gap(centre(battle), { x: 15, y: 15 })).toBeLessThan(0.1);
      expect(leastGap(positions(battle))).toBeGreaterThan(0.7);
    }
  });

  it.each([
    ["shieldWall", 0.3, 0.8],
    ["circle", 0.5, 1.5],
    ["line", 0.8, 1.5],
    ["loose", 0.9, 3],
  ])("%s has its own pace and spacing", (shape, share, spacing) => {
    const { battle } = drill({ shape });
    expect(leastGap(positions(battle))).toBeCloseTo(spacing, 1);
    battle.command(S, { type: "move", to: { x: 0, y: 100 } });
    battle.tick(60);
    const start = centre(battle).y;
    battle.tick(120);
    expect(centre(battle).y - start).toBeCloseTo(2 * 4.4 * share, 1);
  });
});

describe("pace", () => {
  it("is one that the slowest can hold, and nobody passes their own top speed", () => {
    const members = Array.from({ length: 12 }, (_, index) => ({
      id: `u${index}`,
      topSpeed: index % 3 ? 5 : 2,
    }));
    const { battle } = drill({ members });
    battle.command(S, { type: "move", to: { x: 0, y: 200 }, speed: 3 });
    const paceOver = (seconds) => {
      const start = centre(battle);
      for (let tick = 0; tick < seconds * 60; tick++) {
        const before = positions(battle);
        battle.tick();
        membersOf(battle, "s").forEach((unit, index) => {
          expect(gap(unit.position, before[index]) * 60).toBeLessThan(unit.topSpeed + 1e-6);
          expect(unit.intent.speed).toBeLessThanOrEqual(unit.topSpeed);
        });
      }
      return gap(centre(battle), start) / seconds;
    };
    paceOver(1);
    expect(paceOver(3)).toBeCloseTo(1.6, 1);
    for (const { id, topSpeed } of members) if (topSpeed === 2) battle.dismiss(id);
    paceOver(4);
    expect(paceOver(3)).toBeCloseTo(3, 1);
  });

  it("lets the squad go on without one who is pinned, who rejoins when released", () => {
    const { battle, of, arrive } = drill();
    const [pinned, ...rest] = battle.squad("s").members;
    const pin = battle.unit(pinned).position;
    const offSlot = (id) => gap(battle.unit(id).position, battle.unit(id).intent.position);
    battle.command(S, { type: "move", to: { x: 0, y: 50 } });
    arrive(25, () => battle.setPosition(pinned, pin));
    expect(Math.max(...rest.map(offSlot))).toBeLessThan(0.15);
    tickUntil(battle, () => offSlot(pinned) < 0.15, 20);
    expect(of("squad.arrived")).toHaveLength(1);
  });

  it("ends the move as stuck if the members cannot get on", () => {
    const { battle, of } = drill({}, { movement: "external" });
    battle.command(S, { type: "move", to: { x: 0, y: 30 } });
    battle.tick(60 * 60);
    expect(of("squad.blocked")).toMatchObject([{ reason: "stuck" }]);
    expect(of("order.ended")).toMatchObject([{ outcome: "blocked" }]);
  });

  it.each([10, 20, 128])("is the same at %i ticks a second", (tickRate) => {
    const { battle, arrive } = drill({}, { tickRate });
    battle.command(S, { type: "move", to: { x: 0, y: 30 }, speed: 3 });
    // Ten seconds at that speed, and what is lost in speeding up and slowing down.
    expect(Math.abs(arrive() - 10.6)).toBeLessThan(0.3);
  });
});

describe("several squads", () => {
  const three = () => {
    const scene = watched();
    for (const x of [-20, 0, 20])
      ok(scene.battle.createSquad({ id: `s${x}`, side: "red", at: { x, y: 0 }, size: 12 }));
    return {
      ...scene,
      allArrive: () => tickUntil(scene.battle, () => scene.of("squad.arrived").length === 3, 60),
    };
  };

  it("keep their places when given one order, and wheel as one to a new facing", () => {
    const { battle, allArrive } = three();
    ok(
      battle.command({ formation: "red:0" }, { type: "move", to: { x: 50, y: 50 }, facing: { x: 1, y: 0 } }),
    );
    allArrive();
    for (const x of [-20, 0, 20])
      expect(gap(centre(battle, `s${x}`), { x: 50, y: 50 - x })).toBeLessThan(0.01);
  });

  it("end side by side when sent to the same spot", () => {
    const { battle, allArrive } = three();
    for (const { id } of battle.squads())
      battle.command({ squad: id }, { type: "move", to: { x: 0, y: 40 }, facing: { x: 0, y: 1 } });
    allArrive();
    const centres = battle.squads().map(({ id }) => centre(battle, id));
    for (const { y } of centres) expect(y).toBeCloseTo(40);
    expect(leastGap(centres)).toBeGreaterThan(8);
    expect(leastGap(battle.units().map((unit) => unit.position))).toBeGreaterThan(1.4);
  });

  it("takes the spot that it was sent to after all, if the ally has left it", () => {
    const { battle, of } = three();
    battle.command({ squad: "s-20" }, { type: "move", to: { x: 20, y: 0 } });
    battle.tick(60);
    battle.command({ squad: "s20" }, { type: "move", to: { x: 20, y: 40 } });
    tickUntil(battle, () => of("squad.arrived").length === 2, 60);
    expect(gap(centre(battle, "s-20"), { x: 20, y: 0 })).toBeLessThan(0.01);
  });
});

describe("orders about the enemy", () => {
  const frontGap = (battle) =>
    Math.min(...positions(battle, "enemy").map(({ y }) => y)) -
    Math.max(...positions(battle).map(({ y }) => y));

  it.each([
    ["infantry", 1.9, 2.1],
    ["ranged", 30, 40],
  ])("%s advance to their own range", (troop, least, most) => {
    const { battle, arrive, enemyAt } = drill({ troop });
    enemyAt({ x: 0, y: 80 });
    battle.command(S, { type: "advance" });
    arrive();
    expect(frontGap(battle)).toBeGreaterThan(least);
    expect(frontGap(battle)).toBeLessThan(most);
  });

  it("a charge follows an enemy who moves, and ends when there is none", () => {
    const { battle, of, enemyAt } = drill();
    enemyAt({ x: 0, y: 40 });
    const { order } = ok(battle.command(S, { type: "charge" }));
    battle.command({ squad: "enemy" }, { type: "move", to: { x: 30, y: 40 } });
    battle.tick(60 * 20);
    expect(
      Math.min(...positions(battle).flatMap((a) => positions(battle, "enemy").map((b) => gap(a, b)))),
    ).toBeLessThan(2.5);
    battle.disband("enemy");
    battle.tick(30);
    expect(of("order.ended").at(-1)).toMatchObject({ order, outcome: "done" });
  });

  it("falling back is 7 m, facing the enemy all the way", () => {
    const { battle, arrive, enemyAt } = drill();
    enemyAt({ x: 0, y: 20 });
    battle.command(S, { type: "fallBack" });
    arrive(10, () => membersOf(battle, "s").forEach((unit) => expect(unit.facing.y).toBeCloseTo(1)));
    expect(centre(battle).y).toBeCloseTo(-7);
  });

  it("a retreat turns and runs", () => {
    const { battle, arrive, enemyAt } = drill();
    enemyAt({ x: 20, y: 0 });
    battle.command(S, { type: "retreat" });
    arrive(20);
    expect(centre(battle).x).toBeCloseTo(-50);
    expect(battle.squad("s").facing.x).toBeCloseTo(-1);
  });

  it("fire and delegate are shown", () => {
    const { battle } = drill();
    expect(battle.squad("s")).toMatchObject({ mayFire: true, delegated: false });
    battle.command(S, { type: "fire", allowed: false });
    battle.command(S, { type: "delegate", on: true });
    expect(battle.squad("s")).toMatchObject({ mayFire: false, delegated: true });
  });
});

describe("a player's own unit", () => {
  function captain() {
    const { battle } = watched();
    ok(battle.join({ peer: "ana", side: "red" }));
    const members = [{ id: "ana's", peer: "ana" }, ...Array.from({ length: 9 }, () => ({}))];
    ok(battle.createSquad({ id: "s", side: "red", at: { x: 0, y: 0 }, owner: "ana", members }));
    return battle;
  }

  it("goes where it is steered, alone, and back to its slot", () => {
    const battle = captain();
    const [home, ...others] = positions(battle);
    const steer = () => ok(battle.order("ana", { type: "steer", to: { x: 0, y: 12 } })).order;
    const [order, hash] = [steer(), battle.hash()];
    expect([steer(), battle.hash()]).toEqual([order, hash]);
    battle.tick(400);
    expect(gap(battle.unit("ana's").position, { x: 0, y: 12 })).toBeLessThan(0.15);
    expect(positions(battle).slice(1)).toEqual(others);
    ok(battle.order("ana", { type: "steer", to: null }));
    battle.tick(400);
    expect(gap(battle.unit("ana's").position, home)).toBeLessThan(0.15);
  });

  it("is followed 3.5 m behind, by a squad that does not stir for a step or two", () => {
    const battle = captain();
    const bots = () => positions(battle).slice(1);
    ok(battle.order("ana", { type: "steer", to: { x: 0, y: 40 } }));
    battle.tick(60 * 12);
    ok(battle.order("ana", { type: "follow" }));
    battle.tick(60 * 15);
    expect(Math.abs(gap(battle.squad("s").centre, { x: 0, y: 40 }) - 3.5)).toBeLessThan(0.5);
    const before = bots();
    battle.order("ana", { type: "steer", to: { x: 0, y: 42 } });
    battle.tick(240);
    expect(bots()).toEqual(before);
    battle.order("ana", { type: "steer", to: { x: 0, y: 44 } });
    battle.tick(240);
    expect(centreOf(bots()).y - centreOf(before).y).toBeGreaterThan(2);
  });
});

it("riders leave their mounts standing, and walk back to them", () => {
  const { battle, arrive } = drill({ formation: "cavalry", size: 6 });
  const stood = positions(battle);
  expect(battle.units()).toHaveLength(6);
  ok(battle.command(S, { type: "mount", mounted: false }));
  battle.command(S, { type: "move", to: { x: 0, y: 20 } });
  arrive();
  membersOf(battle, "s").forEach((unit, index) =>
    expect(unit).toMatchObject({
      radius: 0.38,
      topSpeed: 4.4,
      mount: { ridden: false, position: stood[index] },
    }),
  );
  ok(battle.command(S, { type: "mount", mounted: true }));
  battle.tick(120);
  expect(battle.units().some((unit) => unit.mount.ridden)).toBe(false);
  battle.tick(60 * 15);
  for (const unit of battle.units())
    expect(unit).toMatchObject({
      radius: 0.6,
      topSpeed: 10,
      mount: { ridden: true, position: unit.position },
    });
  expect(gap(centre(battle), { x: 0, y: 20 })).toBeLessThan(0.1);
});

it.each([1.5, 4.6, 5])("an offset of %f m onto a comrade's ground leaves the slots as they were", (x) => {
  const { battle } = drill({ size: 6 });
  const before = positions(battle);
  const { modifier } = ok(battle.addModifier({ unit: "unit-2" }, { offset: { x, y: 0 } }));
  battle.tick(600);
  expect(Math.abs(before[1].x - positions(battle)[1].x - x)).toBeLessThan(0.9);
  ok(battle.removeModifier(modifier));
  battle.tick(600);
  positions(battle).forEach((at, index) => expect(gap(at, before[index])).toBeLessThan(0.4));
});

it("a move waits while a modifier holds the squad", () => {
  const { battle, of, arrive } = drill();
  const { modifier } = ok(battle.addModifier(S, { hold: true }));
  battle.command(S, { type: "move", to: { x: 0, y: 20 } });
  battle.tick(60 * 40);
  expect([of("order.ended"), battle.squad("s").centre]).toEqual([[], { x: 0, y: 0 }]);
  battle.removeModifier(modifier);
  arrive(10);
});

it.each([...builtInShapes.keys()])("a recruit to a %s moves nobody else", (shape) => {
  const { battle } = drill({ size: 24, shape });
  battle.tick(60);
  const slots = () =>
    membersOf(battle, "s")
      .slice(0, 24)
      .map((unit) => unit.slot);
  const before = slots();
  ok(battle.recruit("s", [{}]));
  battle.tick(60);
  expect(slots()).toEqual(before);
});
