import type { BattleClient, SeenUnit } from "../../hosts/client/index.ts";
import { targetOf } from "../../model/orders.ts";
import type { Box } from "../../model/terrain.ts";
import { mean, type Vec } from "../../model/vec.ts";
import { Mark, type BattlefieldScene as Scene } from "../battlefield/index.ts";
import { selfOf, squadsOf } from "./page.ts";
import { OWN_COLOUR, relationTo, sideColours } from "./sides.ts";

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
  const colourOfSide = sideColours(client);
  const people = [...client.mirror.peers.values()].filter((peer) => !peer.ai);
  people.sort((one, other) => Number(other.id === client.peer) - Number(one.id === client.peer));
  return people.flatMap(({ id, name, side, unit }) => {
    const troops = units.filter((seen) => seen.owner === id || seen.id === unit);
    if (troops.length === 0) return [];
    const at = {
      x: centreOf(troops).x,
      y: boxAround(
        troops.map(({ position }) => position),
        troops.reduce((most, { radius }) => Math.max(most, 1.7 * radius), 0),
      )[client.axes === "yUp" ? "max" : "min"].y,
    };
    return id === client.peer
      ? { at, text: "You", colour: OWN_COLOUR }
      : { at, text: name, colour: colourOfSide(side) };
  });
}

/** A viewer under fog who has no side sees nothing. Where the host's rule alone decides, there is no edge to draw. */
function sightOf(client: BattleClient, units: SeenUnit[]): Scene["sight"] {
  const metres = client.mirror.status?.fog?.sight ?? null;
  if (metres === null) return null;
  const friends = units.filter(({ side }) => relationTo(client, side) === "ally");
  return { metres, from: friends.map(({ position }) => position) };
}

/** What the battlefield shows of the battle, with its units as they are at one moment. */
export function sceneOf(client: BattleClient, units: SeenUnit[]): Partial<Scene> {
  const { mirror, peer } = client;
  const colourOfSide = sideColours(client);
  const targets = new Set<string | null | undefined>(
    squadsOf(client).flatMap(({ id }) => targetOf(mirror.orders.get(id)?.order ?? undefined) ?? []),
  );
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
      colour: units.map((unit) => (own.has(unit) ? OWN_COLOUR : colourOfSide(unit.side))),
      marks: units.map(
        ({ id, mounted, squad }) =>
          (id === body ? Mark.own : 0) +
          (mounted ? Mark.mounted : 0) +
          (targets.has(squad) ? Mark.selected : 0),
      ),
      health: units.map(({ health }) => health),
    },
    sight: sightOf(client, units),
    obstacles: mirror.status?.obstacles ?? [],
    flags: (mirror.status?.match?.flags ?? []).map(({ at, owner }) => ({
      at,
      radius: mirror.status?.flagRadius ?? 0,
      colour: colourOfSide(owner),
    })),
    // Where the player's own squads are going, and those of the people on their side.
    paths: [...mirror.orders].flatMap(([squad, { path }]) => {
      const { owner = null, side = null } = mirror.squads.get(squad) ?? {};
      if (path.length === 0 || owner === null || mirror.peers.get(owner)?.ai) return [];
      const members = units.filter((unit) => unit.squad === squad);
      return {
        points: [centreOf(members), ...path],
        colour: owner === peer ? OWN_COLOUR : colourOfSide(side),
      };
    }),
    labels: labels(client, units),
  };
}
