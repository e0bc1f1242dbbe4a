import type { Vec } from "./vec.ts";

/** What a slot asks of its holder. */
export type SlotTerms = {
  /** Only a member with one of these roles may stand here. */
  roles?: readonly string[];
  /** Only a member with all of these tags may stand here. */
  tags?: readonly string[];
  /** A member with one of these roles is chosen over one without. */
  preferredRoles?: readonly string[];
  /** A member is chosen sooner for each of these tags that it has. */
  preferredTags?: readonly string[];
  /** Where members are too few, slots of higher priority are filled first. Default 0. */
  priority?: number;
  /** Square metres added to the cost of filling this slot. Default 0. */
  score?: number;
};

/** A place in a shape: x to the right and y ahead. */
export type Slot = Vec & SlotTerms;

/** What a shape is asked to lay out. */
export type ShapeRequest = {
  /** How many slots, from 1. */
  count: number;
  /** How many stand abreast, where an order or the squad gave a number. */
  files: number | undefined;
  /** Where the members stand now, in spacings, in the squad's own frame. It may hold fewer than `count`. */
  standing: readonly Vec[];
};

/** A shape, built in or the host's own. Its slots are measured in spacings, and are centred afterwards. */
export type ShapeDefinition = {
  /** Fixed offsets, first filled first, or a function that gives `count` of them. */
  slots: readonly Slot[] | ((request: ShapeRequest) => readonly Slot[]);
  /** Metres between neighbouring slots on foot. Default 1.5. */
  spacing?: number;
  /** Marching pace as a share of the slowest member's top speed, above 0 and up to 1. Default 0.9. */
  pace?: number;
  /** Members at rest face away from the centre. */
  facesOut?: boolean;
  /** In built-in combat, a `wall` has its shields up and holds its ranks, and a `loose` shape is harder to shoot. */
  stance?: "wall" | "loose";
};

/** The name of a shape: one that is built in, or one in the registry. */
export type Shape =
  | "line"
  | "shieldWall"
  | "loose"
  | "circle"
  | "square"
  | "wedge"
  | "column"
  | "scatter"
  | "vee"
  | "echelonLeft"
  | "echelonRight"
  | "arc"
  | "diamond"
  | "hollowSquare"
  | "singleFile"
  | "asTheyStand"
  | (string & {});
