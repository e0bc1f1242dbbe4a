export { Closed, type Link } from "../../formats/wire/messages.ts";
export { Mirror, type SeenUnit } from "../../formats/wire/mirror.ts";
export { connect, type BattleClient, type ConnectOptions, type Ticket } from "./connect.ts";

export type { SeenPeer, SeenSquad, SquadOrders, Status } from "../../formats/wire/frame.ts";
