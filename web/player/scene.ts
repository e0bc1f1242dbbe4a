import type { BattleClient, SeenUnit } from "../../hosts/client/index.ts";
import type { Box } from "../../model/terrain.ts";
import { mean, type Vec } from "../../model/vec.ts";
import { Mark, type BattlefieldScene as Scene } from "../battlefield/index.ts";
import { colourOfSide, OWN_COLOUR, selfOf } from "./page.ts";

/** The player's own unit, and those that they command. */
export function ownUnits(client: BattleClient, units: SeenUnit[]): SeenUnit[] {
  const body = selfOf(client)?.unit;
  return units.filter(({ id, owner }) => owner === client.peer || id === body);
}

export const centreOf = (units: SeenUnit[]): Vec => mean(units.map(({ position }) => position));

/** The box round some points, with `margin` metres to spare. */
export function boxAround(points: Vec[], margin: number): Box {
  const edge = (axis: keyof Vec, sign: number): number =>
    sign * (points.reduce((most, point) => Math.max(most, sign * point[axis]), -Infinity) + margin);
  return { min: { x: edge("x", -1), y: edge("y", -1) }, max: { x: edge("x", 1), y: edge("y", 1) } };
}

/** Each person's name over their troops, the player's own first. */
function labels(client: BattleClient, units: SeenUnit[]): Scene["labels"] {
  const people = [...client.mirror.peers.values()].filter((peer) => !peer.ai);
  people.sort((one, other) => Number(other.id === client.peer) - Number(one.id === client.peer));
  return people.flatMap(({ id, name, side, unit }) => {
    const troops = units.filter((seen) => seen.owner === id || seen.id === unit);
    if (troops.length === 0) return [];
    const at = {
      x: centreOf(troops).x,
      y: boxAround(
        troops.map(({ position }) => position),
        0.6,
      )[client.axes === "yUp" ? "max" : "min"].y,
    };
    return id === client.peer
      ? { at, text: "You", colour: OWN_COLOUR }
      : { at, text: name, colour: colourOfSide(client, side) };
  });
}

/** What the battlefield shows of the battle at a moment. */
export function sceneOf(client: BattleClient, now: number): Partial<Scene> {
  const { mirror, peer } = client;
  const units = mirror.units(now);
  const own = new Set(ownUnits(client, units));
  const body = selfOf(client)?.unit;
  const position = new Float32Array(2 * units.length);
  const facing = new Float32Array(2 * units.length);
  units.forEach((unit, index) => {
    position[2 * index] = unit.position.x;
    position[2 * index + 1] = unit.position.y;
    facing[2 * index] = unit.facing.x;
    facing[2 * index + 1] = unit.facing.y;
  });
  return {
    units: {
      count: units.length,
      position,
      facing,
      radius: units.map(({ radius }) => radius),
      colour: units.map((unit) => (own.has(unit) ? OWN_COLOUR : colourOfSide(client, unit.side))),
      marks: units.map(({ id, mounted }) => (id === body ? Mark.own : 0) + (mounted ? Mark.mounted : 0)),
    },
    obstacles: mirror.status?.obstacles ?? [],
    flags: (mirror.status?.match?.flags ?? []).map(({ at, owner }) => ({
      at,
      radius: mirror.status?.flagRadius ?? 0,
      colour: colourOfSide(client, owner),
    })),
    // Where the player's own squads are going, and those of the people on their side.
    paths: [...mirror.orders].flatMap(([squad, { path }]) => {
      const { owner = null, side = null } = mirror.squads.get(squad) ?? {};
      if (path.length === 0 || owner === null || mirror.peers.get(owner)?.ai) return [];
      const members = units.filter((unit) => unit.squad === squad);
      return {
        points: [centreOf(members), ...path],
        colour: owner === peer ? OWN_COLOUR : colourOfSide(client, side),
      };
    }),
    labels: labels(client, units),
  };
}
