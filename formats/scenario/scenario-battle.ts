import type { Request } from "../../model/requests.ts";
import type { Result } from "../../model/result.ts";
import type { Settings } from "../../model/settings.ts";
import type { PeerView, Query, SquadView, UnitView } from "../../model/views.ts";

/** What a scenario needs of the battle that it is played on. */
export type ScenarioBattle = {
  readonly state: string;
  readonly ticks: number;
  readonly settings: Settings;
  tick(): void;
  request(request: Request): Result;
  squad(id: string): SquadView | undefined;
  squads(query?: Query): SquadView[];
  peer(id: string): PeerView | undefined;
  peers(): PeerView[];
  units(): UnitView[];
};
