import { createBattle, type Battle, type BattleConfig, type Vec } from "musterline";

export const TICKS_TIMED = 1800;
export const FILES = 5;
export const SPACING = 1.2;
export const SPEED = 3;
export const MARCH = 100;

/** A squad of 25 in the crossing. It faces, and marches, along y times `heading`. */
export type Block = { side: string; at: Vec; heading: number };

/** Two armies, up to 50 squads abreast, whose front rows are 30 m apart. */
export function crossingBlocks(units: number, centre: Vec = { x: 0, y: 0 }): Block[] {
  const perSide = units / 50;
  const abreast = Math.min(50, perSide);
  return [1, -1].flatMap((heading) =>
    Array.from({ length: perSide }, (_, squad) => ({
      side: heading > 0 ? "south" : "north",
      at: {
        x: centre.x + ((squad % abreast) - (abreast - 1) / 2) * 10,
        y: centre.y - heading * (15 + 10 * Math.floor(squad / abreast)),
      },
      heading,
    })),
  );
}

/** A battle with these squads, of which the first `marching` have been ordered across. */
export function crossing(blocks: Block[], marching = blocks.length, config: BattleConfig = {}): Battle {
  const battle = createBattle(config);
  // Enemies cannot be walked through.
  battle.setRelation("south", "north", "ally");
  blocks.forEach(({ side, at, heading }, index) => {
    battle.createSquad({
      id: `s${index}`,
      side,
      at,
      facing: { x: 0, y: heading },
      size: 25,
      files: FILES,
      spacing: SPACING,
    });
  });
  blocks.slice(0, marching).forEach(({ at, heading }, index) => {
    battle.command(
      { squad: `s${index}` },
      { type: "move", to: { x: at.x, y: at.y + heading * MARCH }, speed: SPEED },
    );
  });
  return battle;
}
