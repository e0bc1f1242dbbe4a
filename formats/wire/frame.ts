import { decode, Encoder } from "@msgpack/msgpack";
import { deflateSync, inflateSync } from "fflate";
import type { MatchView } from "../../model/captain.ts";
import { InputError } from "../../model/input-error.ts";
import type { Relation } from "../../model/relation.ts";
import type { Obstacle } from "../../model/terrain.ts";
import type { PeerView, SquadView, UnitView } from "../../model/views.ts";
import type { MapChanges } from "./map-changes.ts";

/** Rises with any change that an older client would misread. */
export const WIRE_VERSION = 2;
/** Steps of a facing in a full turn. */
export const FACING_STEPS = 64;
/** The unit vector of each bearing. */
export const FACINGS = Array.from({ length: FACING_STEPS }, (_, bearing) => {
  const angle = (2 * Math.PI * bearing) / FACING_STEPS;
  return { x: Math.cos(angle), y: Math.sin(angle) };
});
/** Steps of health between whole and dead. */
export const HEALTH_STEPS = 200;

/** What a host or a client has shaped goes as JSON, since MessagePack's reader throws on a key such as `__proto__`. */
export type JsonText = string;

/** A unit or a squad as it is sent. */
export type Packed<Seen> = Omit<Seen, "data"> & { data?: JsonText };

/** What seldom changes about a unit. `data` is from the feed's `unitData`. */
export type UnitInfo = Pick<UnitView, "id" | "side" | "troop" | "radius" | "role" | "tags"> & {
  mounted: boolean;
  /** The tags of its intent, such as "routing", if it has any. */
  intentTags?: string[];
  data?: unknown;
};

/** What is known of a squad to all who see it. `members` are those in sight, and `data` is from `squadData`. */
export type SeenSquad = Pick<SquadView, "id" | "side" | "owner" | "troop" | "shape" | "tags" | "members"> & {
  data?: unknown;
};

/** What only its own side knows of a squad. */
export type SquadOrders = Pick<
  SquadView,
  "order" | "queue" | "mayFire" | "delegated" | "controlledBy" | "path"
>;

/** A player, with the name that they go by. */
export type SeenPeer = PeerView & { name: string };

/** The battle as a whole. */
export type Status = {
  state: "lobby" | "spawning" | "deploying" | "fighting" | "ended";
  /** "open", "captain", "enlisted", or the name of a host's. */
  mode: string;
  tickRate: number;
  /** In Captain mode. Seconds are whole, and shares are in hundredths. */
  match: MatchView | null;
  /** Metres. */
  flagRadius: number;
  obstacles: Obstacle[];
  /** Whole seconds until the host starts this battle or the next. */
  startsIn: number | null;
  /** Null until the battle is decided. A draw has none. */
  winners: string[] | null;
  /** Null where this viewer is sent every unit. `sight` is in metres, and null where the host's rule alone decides. */
  fog: { sight: number | null } | null;
};

/** The key of two sides' relation, which is the same in either order. */
export const pairKey = (a: string, b: string): string => JSON.stringify([a, b].sort());

/** The part of a frame that everyone gets or, under fog, all who are on one side. */
export type PublicPart = [
  tick: number,
  rows: number,
  positions: number[],
  /** Pairs: the rows since the last pair, and a bearing. */
  bearings: number[],
  /** The same, with the steps of health that are lost. */
  wounds: number[],
  unitInfo: MapChanges<number, Packed<UnitInfo>>,
  squads: MapChanges<string, Packed<SeenSquad>>,
  peers: MapChanges<string, SeenPeer>,
  /** By `pairKey`. Sides that are not listed are enemies. */
  relations: MapChanges<string, Relation>,
  status: Status | null,
];

/** The part of a frame that one side gets. */
export type SidePart = [intents: number[], orders: MapChanges<string, JsonText>, data: JsonText | null];

const encoder = new Encoder({ ignoreUndefined: true });

/** Each part is packed once, however many get it. */
export const packPart = (part: PublicPart | SidePart): Uint8Array =>
  deflateSync(encoder.encodeSharedRef(part), { level: 1, mem: 0 });

export const packFrame = (isKey: boolean, publicPart: Uint8Array, sidePart: Uint8Array | null): Uint8Array =>
  encoder.encode([WIRE_VERSION, isKey, publicPart, sidePart]);

export function unpackFrame(bytes: Uint8Array): {
  isKey: boolean;
  publicPart: PublicPart;
  sidePart: SidePart | null;
} {
  const [version, isKey, publicPart, sidePart] = decode(bytes) as [
    number,
    boolean,
    Uint8Array,
    Uint8Array | null,
  ];
  if (version !== WIRE_VERSION) {
    throw new InputError(
      `the server speaks wire version ${version} and this client ${WIRE_VERSION}; use one release at both ends`,
    );
  }
  return {
    isKey,
    publicPart: decode(inflateSync(publicPart)) as PublicPart,
    sidePart: sidePart && (decode(inflateSync(sidePart)) as SidePart),
  };
}
