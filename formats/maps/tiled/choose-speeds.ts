import { GROUND_SPEEDS } from "../../../model/ground-speeds.ts";
import { InputError } from "../../../model/input-error.ts";
import { quote } from "../../../model/text.ts";
import { CELL_CHARACTERS } from "../grid-map.ts";
import type { Level } from "./choose-walls.ts";
import type { Piece } from "./pieces.ts";
import { numberOf } from "./properties.ts";
import type { Properties } from "./schema.ts";
import type { Fill } from "./strokes.ts";

/** The first two are for plain ground and wall. */
const FIRST_VALUE = 2;

/** The pieces that give the ground a speed, and those whose property cannot be one, such as an enemy's pixels a second. */
export function chooseSpeeds(
  { map, links, contentOf }: Level,
  property: string | null,
): {
  fills: (Fill & { speed: number })[];
  passedOver: Omit<Fill, "value">[];
  speeds: Record<string, number> | undefined;
} {
  const speedOf = (owners: Properties[]): number | undefined =>
    property === null ? undefined : numberOf(owners, property);
  const onTiles = links.tilesets.some(({ tiles, tileproperties }) =>
    [...tiles, ...tileproperties].some(({ properties }) => speedOf([properties]) !== undefined),
  );
  const given = map.layers.flatMap((layer) => {
    const ofLayer = speedOf(layer.inherited);
    if (layer.type === "tilelayer" && !onTiles && ofLayer === undefined) return [];
    return contentOf(layer).pieces.flatMap((piece) => {
      const speed = speedOf([...piece.owners, piece.tile?.properties ?? []]) ?? ofLayer;
      return speed === undefined ? [] : [{ layer, piece, speed }];
    });
  });
  const isGround = ({ piece, speed }: { piece: Piece; speed: number }): boolean =>
    speed >= GROUND_SPEEDS.least &&
    speed <= GROUND_SPEEDS.most &&
    !piece.object?.polyline &&
    !piece.object?.gid;
  const ground = given.filter(isGround);
  const others = [...new Set(ground.map(({ speed }) => speed))]
    .filter((speed) => speed !== 1)
    .sort((a, b) => a - b);
  if (others.length > CELL_CHARACTERS.length - FIRST_VALUE) {
    throw new InputError(
      `The property ${quote(property ?? "")} is past the limit of ${CELL_CHARACTERS.length - FIRST_VALUE} different speeds: round them, or set speedProperty to null`,
    );
  }
  return {
    fills: ground.map((one) => ({
      ...one,
      value: one.speed === 1 ? 0 : FIRST_VALUE + others.indexOf(one.speed),
    })),
    passedOver: given.filter((one) => !isGround(one)),
    speeds:
      others.length > 0
        ? Object.fromEntries(others.map((speed, at) => [CELL_CHARACTERS[FIRST_VALUE + at], speed]))
        : undefined,
  };
}
