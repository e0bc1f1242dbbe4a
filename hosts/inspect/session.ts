import { randomUUID } from "node:crypto";
import type { Writable } from "node:stream";
import { inspect } from "node:util";
import { Encoder } from "@msgpack/msgpack";
import { type Subscription } from "rxjs";
import type { AnyMachineSnapshot, AnyStateMachine } from "xstate";
import { describeChart, type Chart } from "../../formats/charts/describe.ts";
import { groundPicture } from "../../formats/ground-picture.ts";
import { callHost, printFailureOf } from "../../formats/host-callback.ts";
import {
  isMeant,
  boxAround,
  UPDATE_INTERVAL,
  rowsIn,
  type PlaybackCommand,
  type DisplayState,
  type Selection,
  type SessionInfo,
  type Update,
  type UpdateRequest,
} from "../../formats/inspector-protocol.ts";

import { PlaybackControls } from "./playback-controls.ts";
import { EventLog } from "./event-log.ts";
import type { Timeline } from "./timeline.ts";
import { reuseIfEqual, type BattleSample } from "./sampler.ts";

/** Metres around the units that are pictured, of a terrain that has no bounds. */
const GROUND_MARGIN = 150;

/** An open page, and what it was last sent. */
type OpenPage = { stream: Writable; selection: Selection; sent: Partial<DisplayState>; through: number };

/** One inspected battle, and the pages that show it. */
export class InspectorSession {
  private readonly controls: PlaybackControls;
  private readonly id = randomUUID();
  private readonly eventLog = new EventLog();
  private readonly pages = new Set<OpenPage>();
  private readonly charts = new WeakMap<AnyStateMachine, Chart>();
  private readonly contexts = new WeakMap<AnyMachineSnapshot, string>();
  private readonly encoder = new Encoder({ ignoreUndefined: true });
  private readonly subscription: Subscription;
  private setting: SessionInfo | undefined;
  private updateTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly timeline: Timeline,
    private readonly title: string,
  ) {
    this.controls = new PlaybackControls(timeline);
    this.subscription = timeline.entries$.subscribe((entry) => this.eventLog.add(entry));
  }

  get pageCount(): number {
    return this.pages.size;
  }

  control(control: PlaybackCommand): void {
    this.controls.control(control);
    this.updateAll();
  }

  /** Keeps a page up to date until its stream closes. */
  show(stream: Writable, { selection, session, through }: UpdateRequest): void {
    const isKnown = session === this.id;
    const page: OpenPage = {
      stream,
      selection,
      sent: isKnown ? { setting: this.setting } : {},
      through: isKnown ? Math.min(through, this.eventLog.through) : 0,
    };
    this.pages.add(page);
    this.updateTimer ??= setInterval(() => this.updateAll(), UPDATE_INTERVAL[this.timeline.mode]);
    stream.on("close", () => {
      this.pages.delete(page);
      if (this.pages.size > 0) return;
      clearInterval(this.updateTimer);
      this.updateTimer = undefined;
    });
    this.update(page);
  }

  /** Each page gets one last update first. */
  close(): void {
    clearInterval(this.updateTimer);
    this.updateAll();
    for (const { stream } of this.pages) stream.end();
    this.pages.clear();
    this.subscription.unsubscribe();
    this.controls.close();
    this.timeline.close();
  }

  private updateAll(): void {
    for (const page of this.pages)
      callHost(
        () => this.update(page),
        (error) => {
          printFailureOf("An update of the inspector's page")(error);
          page.stream.destroy();
        },
      );
  }

  private update(page: OpenPage): void {
    // Nothing is queued for a slow page: once it has caught up, it gets the latest.
    if (page.stream.writableLength > 0) return;
    const display = this.display(page);
    const parts = Object.keys(display) as (keyof DisplayState)[];
    const update: Update = Object.fromEntries(
      parts.filter((part) => display[part] !== page.sent[part]).map((part) => [part, display[part]]),
    );
    if (page.through < this.eventLog.through) {
      update.entries = this.eventLog.after(page.through);
      update.through = page.through = this.eventLog.through;
    }
    page.sent = display;
    if (Object.keys(update).length > 0) page.stream.write(this.encoder.encode(update));
  }

  private display({ selection, sent }: OpenPage): DisplayState {
    const { timeline, controls } = this;
    const sample = timeline.sample();
    const index = sample.picture.actors.findIndex((actor) => isMeant(actor, selection));
    const snapshot = sample.snapshots[index] as AnyMachineSnapshot | undefined;
    const context = snapshot ? this.contextOf(snapshot) : null;
    const previous = sent.explanation;
    // While units march, `explain` costs as much as the rest of an update, so it is done once a second.
    const isRecent =
      timeline.mode === "watched" &&
      controls.running &&
      sent.context === context &&
      sent.tick !== timeline.last &&
      timeline.last - (previous?.tick ?? -Infinity) < timeline.battle.settings.tickRate;
    const explanation = isRecent && previous ? previous : this.explain(selection, sample);
    return {
      ...sample.picture,
      setting: (this.setting ??= this.describe(sample)),
      running: controls.running,
      speed: controls.speed,
      first: timeline.first,
      last: timeline.last,
      breakpoints: controls.breakpoints,
      stop: controls.stop,
      chart: snapshot ? this.chartOf(snapshot.machine, sample.picture.actors[index].name) : null,
      context,
      explanation: reuseIfEqual(previous, explanation),
    };
  }

  /** Of the selected unit, or else of the first member of the selected squad or a peer's own unit. */
  private explain({ kind, id, unit }: Selection, { picture }: BattleSample): DisplayState["explanation"] {
    const { squads, peers } = picture.organisation;
    const { battle } = this.timeline;
    const row =
      kind === "peer"
        ? peers.find((peer) => peer.id === id)?.row
        : kind === "battle" || kind === "mode" || kind === "formation"
          ? null
          : squads.find((squad) => squad.id === id)?.rows[0];
    const chosen = unit ?? picture.roster.ids[row ?? -1];
    return chosen ? { unit: chosen, tick: battle.ticks, text: battle.explain(chosen) } : null;
  }

  private describe({ picture }: BattleSample): SessionInfo {
    const { mode, battle } = this.timeline;
    const around = boxAround(picture, rowsIn(picture.roster), GROUND_MARGIN);
    let ground: SessionInfo["ground"] = null;
    callHost(
      () => (ground = groundPicture(battle.terrain, around)),
      printFailureOf("The terrain, which the inspector leaves out,"),
    );
    const { tickRate, axes } = battle.settings;
    return { session: this.id, title: this.title, mode, tickRate, axes, ground };
  }

  /** As text, since a host's behaviour may keep anything there. */
  private contextOf(snapshot: AnyMachineSnapshot): string {
    const text = this.contexts.get(snapshot) ?? inspect(snapshot.context, { depth: 6, breakLength: 90 });
    this.contexts.set(snapshot, text);
    return text;
  }

  private chartOf(machine: AnyStateMachine, name: string | undefined): Chart {
    const chart = this.charts.get(machine) ?? describeChart(machine, name);
    this.charts.set(machine, chart);
    return chart;
  }
}
