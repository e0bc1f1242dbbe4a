import { behavioursPart } from "../actors/behaviours.ts";
import { combatPart } from "../actors/combat.ts";
import { driversPart } from "../actors/drivers.ts";
import { lastMovesPart } from "../actors/last-moves.ts";
import { layoutPart } from "../actors/layout.ts";
import { modifiersPart } from "../actors/modifiers.ts";
import { movementPart } from "../actors/movement.ts";
import { ordersPart } from "../actors/orders.ts";
import type { Part } from "../actors/part.ts";
import { peersPart } from "../actors/peers.ts";
import { pursuitPart } from "../actors/pursuit.ts";
import { spawningPart } from "../actors/spawning.ts";
import { squadsPart } from "../actors/squad-mirror.ts";
import { tasksPart } from "../actors/tasks.ts";
import { firstAssignmentPart } from "../actors/tick.ts";
import type { World } from "../actors/world.ts";
import { captainMode } from "../modes/captain/index.ts";
import { enlistedMode } from "../modes/enlisted/index.ts";
import { openMode } from "../modes/open.ts";
import { teamAiPart } from "../modes/team-ai.ts";
import { createSquadHandlers } from "./requests/create-squad.ts";
import { obstacleHandlers } from "./requests/obstacles.ts";
import { orderHandlers } from "./requests/orders.ts";
import { peerHandlers } from "./requests/peers.ts";
import { reorganiseHandlers } from "./requests/reorganise.ts";
import { unitHandlers } from "./requests/units.ts";

const requestsPart = (world: World): Part => ({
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
