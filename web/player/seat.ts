import { Closed, connect, type BattleClient, type Ticket } from "../../hosts/client/index.ts";

const TICKET_KEY = "musterline.ticket";

/** What Colyseus answers for a room that does not exist. */
const NO_SUCH_ROOM = 522;

/** A ticket is given up only when it is worthless, and not for a server that is away for a moment. */
function ignoreDeadTicket(error: { code?: number }): null {
  if (error.code === Closed.refused || error.code === NO_SUCH_ROOM) return null;
  throw error;
}

/** The room that the page's address names, if it does. */
export const askedRoom = (): string | undefined =>
  new URLSearchParams(location.search).get("room") ?? undefined;

/** Takes this tab's seat back after a reload, or else a new one among the spectators. `?room=ID` chooses the room. */
export async function takeSeat(): Promise<{ client: BattleClient; isBack: boolean }> {
  const url = new URL(".", location.href).href;
  const room = askedRoom();
  const ticket = JSON.parse(sessionStorage.getItem(TICKET_KEY) ?? "null") as Ticket | null;
  const isWanted = ticket && (room ?? ticket.room) === ticket.room;
  const earlier = isWanted ? await connect(url, { ticket }).catch(ignoreDeadTicket) : null;
  const client = earlier ?? (await connect(url, { room, choosing: true }));
  sessionStorage.setItem(TICKET_KEY, JSON.stringify(client.ticket));
  return { client, isBack: earlier !== null };
}
