import { BehaviorSubject, Subject } from "rxjs";
import {
  Closed,
  type JoinOptions,
  type Link,
  type ServerMessage,
  type WelcomeMessage,
} from "../../formats/wire/messages.ts";
import { Mirror } from "../../formats/wire/mirror.ts";
import { linkMachine, type LinkEffect, type LinkLoss } from "../../machines/link.ts";
import type { BattleEvent } from "../../model/events.ts";
import type { Result } from "../../model/result.ts";
import { ChartRunner } from "../chart-runner.ts";
import { Connection, OFFLINE, type UnnumberedRequest } from "./connection.ts";
import { HostStreams } from "./host-streams.ts";
import { joinRoom, type RoomAddress } from "./join-room.ts";

/** Milliseconds. */
const RETRY_DELAY = 300;
const MAX_BUFFERED_EVENTS = 20;
/** What Colyseus answers when the host's authentication says no. */
const AUTH_FAILED = 525;
const FINAL_CODES = new Set<number>([
  AUTH_FAILED,
  Closed.misbehaved,
  Closed.replaced,
  Closed.ended,
  Closed.refused,
]);

const kindOf = (code: number): LinkLoss["kind"] =>
  FINAL_CODES.has(code) ? "final" : code === Closed.full ? "roomFull" : "temporary";

/** Runs the link's chart: it opens and closes connections as the chart says, and tells it what they do. */
export class RoomLink {
  readonly mirror = new Mirror();
  readonly host = new HostStreams();
  readonly frames$ = new Subject<number>();
  readonly events$ = new Subject<BattleEvent>();
  readonly link$ = new BehaviorSubject<Link>({ state: "connected" });
  /** The battle greets a newcomer before anyone can subscribe. */
  readonly bufferedEvents: BattleEvent[] = [];
  /** From the latest connection. It is there once `start` has resolved. */
  welcome!: WelcomeMessage & { roomId: string };
  private readonly chart: ChartRunner<typeof linkMachine>;
  private connection: Connection | undefined;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;
  private lastError: Error | undefined;

  constructor(
    private readonly address: RoomAddress,
    private readonly joinOptions: JoinOptions,
    retrySeconds: number,
  ) {
    const input = { retryTime: 1000 * retrySeconds, takesAnyRoom: !address.roomId };
    this.chart = new ChartRunner(linkMachine, input, (effect) => this.perform(effect));
  }

  /** Resolves at the first frame, or throws the reason why there is none. */
  async start(): Promise<void> {
    this.chart.start();
    await this.chart.until((state) => !state.matches("joining"));
    if (this.chart.snapshot.matches("failed")) throw this.lastError;
  }

  async request<Reply>(body: UnnumberedRequest): Promise<Result<Reply>> {
    if (!this.connection || !this.chart.snapshot.matches("connected")) return OFFLINE;
    return (await this.connection.request(body)) as Result<Reply>;
  }

  close(forGood: boolean): void {
    this.chart.send({ type: "CLOSE", forGood });
  }

  private perform(effect: LinkEffect): void {
    switch (effect.type) {
      case "join":
        return this.open(this.address, this.joinOptions);
      case "rejoin": {
        const { servers, roomId, token } = this.welcome;
        const urls = [...new Set([this.address.url, ...servers].map((url) => new URL(url).href))];
        return this.open({ ...this.address, url: urls[effect.attempt % urls.length], roomId }, { token });
      }
      case "scheduleRetry":
        this.retryTimer = setTimeout(
          () => this.chart.send({ type: "RETRY", now: performance.now() }),
          RETRY_DELAY,
        );
        return;
      case "abort":
        return this.connection?.abort("the server fell silent");
      case "disconnect":
        return this.connection?.close(effect.forGood);
      case "connected":
      case "reconnecting":
        return this.showLink({ state: effect.type });
      case "closed":
        clearTimeout(this.retryTimer);
        this.showLink({ state: "closed", code: effect.code, reason: effect.reason });
        for (const stream of [this.frames$, this.events$, this.link$])
          this.host.emit(() => stream.complete());
    }
  }

  private showLink(link: Link): void {
    this.host.emit(() => this.link$.next(link));
  }

  private open(address: RoomAddress, joinOptions: JoinOptions): void {
    joinRoom(address, joinOptions).then(
      (room) => {
        this.connection = new Connection(room, {
          onFrame: (frame) => this.onFrame(frame),
          onMessage: (message) => this.onMessage(message, room.roomId),
          onSilence: (seconds) => this.chart.send({ type: "SILENT", seconds }),
          onClose: (code, reason) =>
            this.onLost(Object.assign(new Error(reason || "the connection was lost"), { code })),
        });
        // The client was closed while this connection was on its way.
        if (this.chart.isDone) this.connection.close(false);
      },
      (error) => this.onLost(error),
    );
  }

  private onFrame(frame: Uint8Array): void {
    if (this.chart.isDone) return;
    try {
      this.mirror.apply(frame);
    } catch (error) {
      this.connection?.close(true);
      return this.onLost(error as Error, Closed.refused);
    }
    if (!this.chart.snapshot.matches("connected")) this.chart.send({ type: "FRAME" });
    this.host.emit(() => this.frames$.next(this.mirror.tick));
  }

  private onMessage(message: ServerMessage, roomId: string): void {
    if (message.type === "welcome") this.welcome = { ...message, roomId };
    if (message.type === "servers") this.welcome.servers = message.servers;
    if (message.type !== "event") return;
    if (this.events$.observed) this.host.emit(() => this.events$.next(message.event));
    else if (this.bufferedEvents.push(message.event) > MAX_BUFFERED_EVENTS) this.bufferedEvents.shift();
  }

  private onLost(error: Error & { code?: number }, code = error.code ?? 0): void {
    if (this.chart.isDone) return;
    this.lastError = error;
    this.chart.send({
      type: "LOST",
      code,
      reason: error.message,
      kind: kindOf(code),
      now: performance.now(),
    });
  }
}
