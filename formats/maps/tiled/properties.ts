import type { Properties } from "./schema.ts";

/** What a property says of its owner. */
export type Mark = { property: string; blocks: boolean };

/** Reads the properties that say what blocks. Of several owners, the first that says anything decides. */
export type ReadMark = (owners: readonly Properties[]) => Mark | undefined;

const BLOCKING =
  /^(is_?|ge_)?(collides?|collisions?|colliders?|collidable|solid|block(s|ed|ing)|impassable|obstacle)$/;
const PASSING = /^(is_?)?(walkable|passable)$/;

/** Old maps hold every value as text, as TMX does. */
const textOf = (value: unknown): string =>
  typeof value === "object" ? "" : String(value).trim().toLowerCase();

function truthOf(value: unknown): boolean | undefined {
  const text = textOf(value);
  return /^(true|yes|1)$/.test(text) ? true : /^(false|no|0)$/.test(text) ? false : undefined;
}

function usualMeaning(name: string, value: unknown): boolean | undefined {
  if (BLOCKING.test(name)) return truthOf(value);
  if (PASSING.test(name)) return truthOf(value) === false ? true : undefined;
  // Excalibur's. An "active" body moves, so it is no part of the ground.
  return name === "collisiontype" && textOf(value) !== "" ? textOf(value) === "fixed" : undefined;
}

/** `names` take the place of the usual properties. */
export function markReader(names: readonly string[] | undefined): ReadMark {
  const wanted = names && new Set(names.map(textOf));
  return (owners) => {
    for (const properties of owners) {
      const marks = properties.flatMap(({ name, value }) => {
        const key = textOf(name);
        const blocks = wanted ? (wanted.has(key) ? truthOf(value) : undefined) : usualMeaning(key, value);
        return blocks === undefined ? [] : [{ property: name, blocks }];
      });
      if (marks.length > 0) return marks.find(({ blocks }) => blocks) ?? marks[0];
    }
    return undefined;
  };
}

/** The number that the first owner with a property of that name gives it: NaN if it is not a number. */
export function numberOf(owners: readonly Properties[], name: string): number | undefined {
  const found = owners.flat().find((property) => textOf(property.name) === textOf(name));
  return found && Number(textOf(found.value) || NaN);
}
