import fc, { type Arbitrary } from "fast-check";
import type { Box, Vec } from "../index.ts";
import type { Registry, Settings } from "../index.ts";
import { SIDES } from "../model/captain.ts";
import { TROOP_CLASSES } from "../model/troops.ts";

type Model<Value> = { [Key in keyof Value]: Arbitrary<Value[Key]> };

/** Like `fc.record`, but a field that is undefined is left out, as it would be in a file. */
export const fields = <Value>(model: Model<Value>): Arbitrary<Value> =>
  fc
    .record(model, { noNullPrototype: true })
    .map((value) => Object.fromEntries(Object.entries(value).filter(([, it]) => it !== undefined)) as Value);

/** One of several, each as often as its weight says. */
export const weighted = <Value>(
  ...choices: [weight: number, arbitrary: Arbitrary<Value>][]
): Arbitrary<Value> => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

/** A value one time in `times`, and otherwise undefined. */
export const oneIn = <Value>(times: number, arbitrary: Arbitrary<Value>): Arbitrary<Value | undefined> =>
  weighted<Value | undefined>([times - 1, fc.constant(undefined)], [1, arbitrary]);

export const orNull = <Value>(arbitrary: Arbitrary<Value>): Arbitrary<Value | null> =>
  fc.option(arbitrary, { freq: 4 });

export const between = (min: number, max: number): Arbitrary<number> => fc.integer({ min, max });

export const listOf = <Item>(
  item: Arbitrary<Item>,
  minLength: number,
  maxLength: number,
): Arbitrary<Item[]> => fc.array(item, { minLength, maxLength, size: "max" });

/** Points in a box, half a metre apart, so that they often meet a wall's edge or each other. */
export const pointIn = ({ min, max }: Box): Arbitrary<Vec> =>
  fc
    .tuple(
      between(Math.ceil(2 * min.x), Math.floor(2 * max.x)),
      between(Math.ceil(2 * min.y), Math.floor(2 * max.y)),
    )
    .map(([x, y]) => ({ x: x / 2, y: y / 2 }));

export const facing: Arbitrary<Vec> = pointIn({ min: { x: -2, y: -2 }, max: { x: 2, y: 2 } }).filter(
  ({ x, y }) => x !== 0 || y !== 0,
);

/** Walls and gates: long and thin, or blocks. `corner` is where one begins. */
export const boxAt = (corner: Arbitrary<Vec>): Arbitrary<Box> =>
  fc.tuple(corner, between(1, 3), between(1, 16), fc.boolean()).map(([min, thin, long, isUpright]) => ({
    min,
    max: { x: min.x + (isUpright ? thin : long), y: min.y + (isUpright ? long : thin) },
  }));

/** A triangle, or an arrowhead with a hollow, at any angle. */
export const polygonAt = (corner: Arbitrary<Vec>): Arbitrary<{ points: Vec[] }> =>
  fc
    .tuple(corner, between(-8, 8), between(-8, 8), between(1, 4), fc.boolean())
    .map(([at, x, y, flare, isHollow]) => {
      const place = (ahead: number, aside: number): Vec => ({
        x: at.x + ahead * x + (aside * flare * y) / 4,
        y: at.y + ahead * y - (aside * flare * x) / 4,
      });
      return { points: [place(0, -1), place(1, 0), place(0, 1), ...(isHollow ? [place(0.5, 0)] : [])] };
    });

export const side = fc.constantFrom(...SIDES);
/** Outside Captain mode there is a third side too. */
export const sideIn = (mode: Settings["mode"]): Arbitrary<string> =>
  mode === "captain" ? side : weighted([5, side], [1, fc.constant("others")]);

export const troopClass = fc.constantFrom(...TROOP_CLASSES);

/** A troop that is built in or in the registry. */
export const troopIn = (registry?: Registry): Arbitrary<string> =>
  fc.constantFrom(...TROOP_CLASSES, ...Object.keys(registry?.troops ?? {}));
