import type { Client, Room, SeatReservation } from "@colyseus/sdk";
import type { JoinOptions } from "../../formats/wire/messages.ts";
import { InputError } from "../../model/input-error.ts";

/** Where to connect: a room by its id, or else any room of that name. */
export type RoomAddress = { url: string; roomName: string; roomId?: string; auth?: string };

const SDK_VERSION = "0.18";

/** Milliseconds to wait for a seat, and again for its socket. A returning client tries the next process sooner. */
const TIMEOUTS = { newcomer: 15_000, returning: 2000 };

/** The one code for which the SDK does not wait for the other end to answer a close. */
export const MAY_TRY_RECONNECT = 4010;

function unreachable(url: string, error: Error): never {
  const { code = error.message } = (error.cause ?? {}) as { code?: string };
  const advice = "check the address, and that the server is running";
  throw new Error(`no server answers at ${new URL(url).origin} (${code}); ${advice}`, { cause: error.cause });
}

/** Loaded on first use, so that a mirror needs no Colyseus. Bundlers let an import in a `try` be missing. */
async function loadSdk(): Promise<typeof Client> {
  let sdk: typeof Client | undefined;
  let cause: unknown;
  try {
    sdk = (await import("@colyseus/sdk")).Client;
  } catch (error) {
    cause = error;
  }
  if (sdk?.VERSION === SDK_VERSION) return sdk;
  const found = sdk ? `${sdk.VERSION ?? "another version"} is installed` : "it cannot be loaded";
  throw new InputError(
    `connect needs @colyseus/sdk ${SDK_VERSION}, and ${found}. Run: npm install @colyseus/sdk@${SDK_VERSION}`,
    { cause },
  );
}

/** The SDK waits for ever for a socket that does not open, and gives no reason for one that is refused. */
function handshake<Joined>(room: Room, joining: Promise<Joined>, timeout: number): Promise<Joined> {
  const { connection } = room;
  const { origin } = new URL(connection.url ?? "");
  let timer: ReturnType<typeof setTimeout>;
  return new Promise<Joined>((resolve, reject) => {
    const fail = (cause: string): void => {
      const advice =
        "check that any proxy passes WebSockets on, and that the server allows this page's origin";
      reject(new Error(`the WebSocket to ${origin} did not open (${cause}); ${advice}`));
    };
    timer = setTimeout(() => {
      fail(`no answer in ${timeout / 1000} s`);
      room.onError.invoke(MAY_TRY_RECONNECT);
      connection.close(MAY_TRY_RECONNECT);
    }, timeout);
    const { onerror } = connection.events;
    connection.events.onerror = (event: { message?: string }) => {
      fail(event.message || "refused");
      onerror?.(event);
    };
    joining.then(resolve, (error) =>
      error.message ? reject(error) : fail(`closed with code ${error.code}`),
    );
  }).finally(() => clearTimeout(timer));
}

/** Reserves a seat and opens its socket, or throws the reason why it cannot. */
export async function joinRoom(
  { url, roomName, roomId, auth }: RoomAddress,
  joinOptions: JoinOptions,
): Promise<Room> {
  const timeout = joinOptions.token ? TIMEOUTS.returning : TIMEOUTS.newcomer;
  let room: Room;
  class QuietClient extends (await loadSdk()) {
    protected override createRoom<State>(name: string): Room<never, State> {
      room = super.createRoom<State>(name);
      // Its tokens do not outlive their process, and a ticket does.
      room.reconnection.enabled = false;
      // The SDK warns on the console when a room that it never joined closes, though the refusal is thrown too.
      room.onError(() => (room["joinedAtTime"] ||= Date.now()));
      return room as Room<never, State>;
    }

    override consumeSeatReservation<State>(reservation: SeatReservation): Promise<Room<never, State>> {
      const joining = super.consumeSeatReservation<State>(reservation) as Promise<Room<never, State>>;
      return handshake(room, joining, timeout);
    }
  }
  const sdk = new QuietClient(url, {
    fetchFn: (input, init) =>
      fetch(input, { ...init, signal: AbortSignal.timeout(timeout) }).catch((error) =>
        unreachable(url, error),
      ),
  });
  if (auth) sdk.http.authToken = auth;
  return roomId ? sdk.joinById(roomId, joinOptions) : sdk.joinOrCreate(roomName, joinOptions);
}
