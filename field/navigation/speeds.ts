import { GROUND_SPEEDS } from "../../model/ground-speeds.ts";
import { InputError } from "../../model/input-error.ts";
import { quote } from "../../model/text.ts";

export { GROUND_SPEEDS };

/** A cell is one byte, which must also stand for wall and for plain ground. */
const MOST_KINDS = 250;

/** One kind of a grid's ground: how it is written, and the share of their speed at which units cross it. */
export type GroundKind = { character: string; speed: number };

/** Checks a grid's `speeds`. The wall is the first kind and "." the second; the rest are in order of character. */
export function readKinds(speeds: unknown = {}): GroundKind[] {
  const isPlain = typeof speeds === "object" && speeds !== null && !(Symbol.iterator in speeds);
  if (!isPlain) throw new InputError('speeds must give a number for each character, such as { "~": 0.4 }');
  const entries = Object.entries(speeds).sort(([a], [b]) => (a < b ? -1 : 1));
  if (entries.length > MOST_KINDS)
    throw new InputError(`speeds has ${entries.length} characters, past the limit of ${MOST_KINDS}`);
  const kinds = [
    { character: "#", speed: 1 },
    { character: ".", speed: 1 },
  ];
  for (const [character, speed] of entries) {
    if (character.length !== 1 || /[#\p{Surrogate}\uFEFF]/u.test(character))
      throw new InputError(`speeds has the key ${quote(character)}: use one character, other than "#"`);
    const { least, most } = GROUND_SPEEDS;
    if (typeof speed !== "number" || !(speed >= least && speed <= most)) {
      throw new InputError(
        `speeds[${quote(character)}] must be a share of speed from ${least} to ${most}; leave a wall's character out`,
      );
    }
    if (character === ".") kinds[1].speed = speed;
    else kinds.push({ character, speed });
  }
  return kinds;
}

/** The option that gives these kinds. Undefined where there is only plain ground. */
export function speedsOf(kinds: readonly GroundKind[]): Record<string, number> | undefined {
  const given = kinds.filter(({ speed }, kind) => kind > 1 || speed !== 1);
  return given.length > 0 ? Object.fromEntries(given.map((it) => [it.character, it.speed])) : undefined;
}
