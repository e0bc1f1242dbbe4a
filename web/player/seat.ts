import { connect, type BattleClient, type Ticket } from "../../hosts/client/index.ts";

const TICKET_KEY = "musterline.ticket";

/** Takes this tab's seat back after a reload, or else a new one among the spectators. `?room=ID` chooses the room. */
export async function takeSeat(): Promise<{ client: BattleClient; isBack: boolean }> {
  const url = new URL(".", location.href).href;
  const room = new URLSearchParams(location.search).get("room") ?? undefined;
  const ticket = JSON.parse(sessionStorage.getItem(TICKET_KEY) ?? "null") as Ticket | null;
  const earlier = ticket && (await connect(url, { ticket }).catch(() => null));
  const client = earlier ?? (await connect(url, { room }));
  sessionStorage.setItem(TICKET_KEY, JSON.stringify(client.ticket));
  return { client, isBack: earlier !== null };
}
