import type { MatchView } from "../../model/captain.ts";
import type { ModeView } from "../../model/mode.ts";
import type { Relation, SidePair } from "../../model/relation.ts";
import type { Settings } from "../../model/settings.ts";
import type { Obstacle } from "../../model/terrain.ts";
import type { PeerView, SquadView, UnitView } from "../../model/views.ts";
import type { Status } from "./frame.ts";

/** The unit in each row. */
export type FeedRoster = { readonly version: number } & {
  readonly [Key in "ids" | "squads"]: readonly (string | null)[];
};

export const FEED_COLUMNS = ["x", "y", "facingX", "facingY", "health", "intentX", "intentY"] as const;

/** Every unit's numbers, by row. */
export type FeedArrays = { readonly rows: number } & {
  readonly [Key in (typeof FEED_COLUMNS)[number]]: Float64Array;
};

/** What a feed reads of a battle. */
export type FeedSource = {
  readonly state: Status["state"];
  readonly ticks: number;
  readonly settings: Settings;
  readonly bulk: {
    roster(): FeedRoster;
    peek(): Omit<FeedArrays, "health">;
    health(): Float64Array;
    trackChanges(): () => number[];
  };
  unit(id: string): UnitView | undefined;
  squad(id: string): SquadView | undefined;
  squads(): SquadView[];
  peer(id: string): PeerView | undefined;
  peers(): PeerView[];
  relation(a: string, b: string): Relation;
  relations(): SidePair[];
  obstacles(): Obstacle[];
  match(): MatchView | undefined;
  mode(): ModeView | undefined;
};
