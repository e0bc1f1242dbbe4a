import type { Client, Room, SeatReservation } from "@colyseus/sdk";
import {
  Channel,
  refuseOversized,
  type ClientRequest,
  type JoinOptions,
  type ServerMessage,
  type WelcomeMessage,
} from "../../formats/wire/messages.ts";
import { InputError } from "../../model/input-error.ts";
import { refuse, type Result } from "../../model/result.ts";

/** Where to connect: a room by its id, or else any room of that name. */
export type RoomAddress = { url: string; roomName: string; roomId?: string; auth?: string };

const SDK_VERSION = "0.18";

/** Milliseconds to wait for a seat, and again for its socket. One who is coming back tries again sooner, since the process may be dead. */
const TIMEOUTS = { newcomer: 15_000, returning: 2000 };

/** Seconds without a frame after which a connection counts as dead: a machine that vanishes closes no socket. */
const MAX_SILENCE = 5;
/** The one code for which the SDK does not wait for the other end to answer a close. */
const MAY_TRY_RECONNECT = 4010;

/** What the SDK puts before a message: its kind and its type. */
const HEADER_BYTES = 2;

type Listeners = {
  onFrame(frame: Uint8Array): void;
  onMessage(notice: ServerMessage): void;
  /** Only for a connection that opened. */
  onClose(code: number, reason: string): void;
};

/** A request before it is given an id. */
export type UnnumberedRequest = ClientRequest extends infer One
  ? One extends ClientRequest
    ? Omit<One, "id">
    : never
  : never;

/** One connection to a room. */
export type Connection = WelcomeMessage & {
  roomId: string;
  request(body: UnnumberedRequest): Promise<Result>;
  close(forGood: boolean): void;
};

export const OFFLINE = refuse("wrongState", "not connected to the server");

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

async function joinRoom(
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

/** Resolves once the room has sent its welcome and a first frame. */
export async function openConnection(
  address: RoomAddress,
  joinOptions: JoinOptions,
  listeners: Listeners,
): Promise<Connection> {
  const room = await joinRoom(address, joinOptions);
  const waiting = new Map<number | null, (result: Result) => void>();
  let asked = 0;
  let isOpen = false;
  let connection: Connection;
  // Counted, and not read off a clock, so that a pause at this end is not taken for silence at the other.
  let silence = 0;
  const watch = setInterval(() => {
    if (++silence > (isOpen ? MAX_SILENCE : TIMEOUTS.newcomer / 1000))
      room.connection.close(MAY_TRY_RECONNECT, "the server fell silent");
  }, 1000);

  function request(body: UnnumberedRequest): Promise<Result> {
    if (!room.connection.isOpen) return Promise.resolve(OFFLINE);
    const id = asked++;
    const bytes = new TextEncoder().encode(JSON.stringify({ ...body, id }));
    const oversized = refuseOversized(HEADER_BYTES + bytes.length);
    if (oversized) return Promise.resolve(oversized);
    room.sendBytes(Channel.bytes, bytes);
    return new Promise((answer) => waiting.set(id, answer));
  }

  function answer(id: number | null, result: Result): void {
    waiting.get(id)?.(result);
    waiting.delete(id);
  }

  return new Promise((resolve, reject) => {
    room.onMessage(Channel.notice, (notice: ServerMessage) => {
      if (notice.type === "welcome")
        connection = {
          ...notice,
          roomId: room.roomId,
          request,
          close: (forGood) => void room.leave(forGood),
        };
      else if (notice.type === "reply") answer(notice.id, notice.result);
      else listeners.onMessage(notice);
    });
    room.onMessage(Channel.bytes, (frame: Uint8Array) => {
      silence = 0;
      try {
        listeners.onFrame(frame);
      } catch (error) {
        if (isOpen) throw error;
        void room.leave();
        return reject(error);
      }
      isOpen = true;
      resolve(connection);
    });
    room.onLeave((code, reason = "") => {
      clearInterval(watch);
      for (const id of waiting.keys()) answer(id, OFFLINE);
      if (isOpen) listeners.onClose(code, reason);
      else reject(Object.assign(new Error(reason || "the server closed the connection"), { code }));
    });
  });
}
