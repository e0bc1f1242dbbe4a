import { decode, Encoder } from "@msgpack/msgpack";
import { deflateSync, inflateSync } from "fflate";
import type { MatchView } from "../../model/captain.ts";
import { InputError } from "../../model/input-error.ts";
import type { Obstacle } from "../../model/terrain.ts";
import type { TroopClass } from "../../model/troops.ts";
import type { PeerView, SquadView } from "../../model/views.ts";
import type { MapChanges } from "./map-changes.ts";

/** Rises with any change that an older client would misread. */
export const WIRE_VERSION = 1;
/** Steps of a facing in a full turn. */
export const FACING_STEPS = 64;

/** What seldom changes about a unit. */
export type UnitInfo = { id: string; side: string; troop: TroopClass; radius: number; mounted: boolean };

/** What anyone may know of a squad. */
export type SeenSquad = Pick<SquadView, "id" | "side" | "owner" | "troop" | "shape" | "members">;

/** What only its own side knows of a squad. */
export type SquadOrders = Pick<SquadView, "order" | "queue" | "mayFire" | "delegated" | "path">;

/** A player, with the name that they go by. */
export type SeenPeer = PeerView & { name: string };

/** The battle as a whole. */
export type Status = {
  state: "lobby" | "spawning" | "deploying" | "fighting" | "ended";
  mode: "open" | "captain" | "enlisted";
  tickRate: number;
  /** In Captain mode. Seconds are whole, and shares are in hundredths. */
  match: MatchView | null;
  /** Metres. */
  flagRadius: number;
  obstacles: Obstacle[];
  /** Whole seconds until the host starts this battle or the next. */
  startsIn: number | null;
};

/** The part of a frame that everyone gets. */
export type PublicPart = [
  tick: number,
  rows: number,
  positions: number[],
  /** Pairs: the rows since the last pair, and a bearing. */
  bearings: number[],
  unitInfo: MapChanges<number, UnitInfo>,
  squads: MapChanges<string, SeenSquad>,
  peers: MapChanges<string, SeenPeer>,
  status: Status | null,
];

/** The part of a frame that one side gets. */
export type SidePart = [intents: number[], orders: MapChanges<string, SquadOrders>];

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
