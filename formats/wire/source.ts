import type { MatchView } from "../../model/captain.ts";
import type { Settings } from "../../model/settings.ts";
import type { Obstacle } from "../../model/terrain.ts";
import type { PeerView, SquadView, UnitView } from "../../model/views.ts";
import type { Status } from "./frame.ts";

/** The unit in each row. */
export type FeedRoster = { readonly [Key in "ids" | "sides"]: readonly (string | null)[] };

/** Every unit's numbers, by row. */
export type FeedArrays = { readonly rows: number } & {
  readonly [Key in "x" | "y" | "facingX" | "facingY" | "radius" | "intentX" | "intentY"]: Float64Array;
};

/** What a feed reads of a battle. */
export type FeedSource = {
  readonly state: Status["state"];
  readonly ticks: number;
  readonly settings: Settings;
  readonly bulk: { roster(): FeedRoster; peek(): FeedArrays };
  unit(id: string): UnitView | undefined;
  squads(): SquadView[];
  peers(): PeerView[];
  obstacles(): Obstacle[];
  match(): MatchView | undefined;
};
