import { behavioursPart } from "../features/behaviours/index.ts";
import { combatPart } from "../features/combat/index.ts";
import { driversPart } from "../features/drivers/index.ts";
import { lastMovesPart } from "../actors/squad/last-moves.ts";
import { layoutPart } from "../actors/sub-formation/layout.ts";
import { modifiersPart } from "../features/modifiers/index.ts";
import { movementPart } from "../actors/sub-formation/movement.ts";
import { ordersPart } from "../actors/squad/orders.ts";
import type { Feature } from "../actors/feature.ts";
import { peersPart } from "../actors/peers.ts";
import { pursuitPart } from "../actors/sub-formation/pursuit.ts";
import { spawningPart } from "../actors/squad/spawning.ts";
import { squadsPart } from "../actors/squad/squad-mirror.ts";
import { tasksPart } from "../features/tasks/index.ts";
import { firstAssignmentPart } from "../actors/tick.ts";
import type { World } from "../actors/world.ts";
import { captainMode } from "../modes/captain/index.ts";
import { enlistedMode } from "../modes/enlisted/index.ts";
import { openMode } from "../modes/open/index.ts";
import { teamAiPart } from "../features/team-ai/index.ts";
import { createSquadHandlers } from "./requests/create-squad.ts";
import { obstacleHandlers } from "./requests/obstacles.ts";
import { orderHandlers } from "./requests/orders.ts";
import { peerHandlers } from "./requests/peers.ts";
import { reorganiseHandlers } from "./requests/reorganise.ts";
import { unitHandlers } from "./requests/units.ts";

const requestsPart = (world: World): Feature => ({
  name: "requests",
  handlers: {
    ...createSquadHandlers(world),
    ...reorganiseHandlers(world),
    ...unitHandlers(world),
    ...obstacleHandlers(world),
    ...orderHandlers(world),
    ...peerHandlers(world),
  },
});

/** What every battle has. Parts hear a signal in this order, and later ones wrap the handlers of earlier ones. */
const PARTS = [
  requestsPart,
  squadsPart,
  layoutPart,
  firstAssignmentPart,
  spawningPart,
  ordersPart,
  movementPart,
  pursuitPart,
  modifiersPart,
  peersPart,
  lastMovesPart,
  driversPart,
  behavioursPart,
  tasksPart,
  combatPart,
  teamAiPart,
];

const MODES = { open: openMode, captain: captainMode, enlisted: enlistedMode };

export function plugIn(world: World): void {
  for (const part of PARTS) world.parts.push(part(world));
  world.parts.push(...MODES[world.settings.mode](world));
}
