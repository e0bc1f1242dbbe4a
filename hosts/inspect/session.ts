import { randomUUID } from "node:crypto";
import type { Writable } from "node:stream";
import { inspect } from "node:util";
import { Encoder } from "@msgpack/msgpack";
import { filter, type Subscription } from "rxjs";
import type { AnyMachineSnapshot, AnyStateMachine } from "xstate";
import { describeChart, type Chart } from "../../formats/charts/describe.ts";
import { groundPicture } from "../../formats/ground-picture.ts";
import { callHost, printFailureOf } from "../../formats/host-callback.ts";
import {
  boxAround,
  GLANCE,
  rowsIn,
  type Control,
  type Display,
  type Selection,
  type Setting,
  type Update,
  type Viewpoint,
} from "../../formats/inspection.ts";
import { logToConsole } from "../node/console-log.ts";
import { Deck } from "./deck.ts";
import { Journal } from "./journal.ts";
import type { Reel } from "./reel.ts";
import { sameOr, type Moment } from "./sampler.ts";

/** Metres around the units that are pictured, of a terrain that has no bounds. */
const SURROUNDINGS = 150;

/** An open page, and what it was last sent. */
type Page = { stream: Writable; selection: Selection; has: Partial<Display>; through: number };

/** One inspected battle, and the pages that show it. */
export class Session {
  private readonly deck: Deck;
  private readonly id = randomUUID();
  private readonly journal = new Journal();
  private readonly pages = new Set<Page>();
  private readonly charts = new WeakMap<AnyStateMachine, Chart>();
  private readonly contexts = new WeakMap<AnyMachineSnapshot, string>();
  private readonly encoder = new Encoder({ ignoreUndefined: true });
  private readonly listening: Subscription;
  private setting: Setting | undefined;
  private glances: NodeJS.Timeout | undefined;

  constructor(
    private readonly reel: Reel,
    private readonly title: string,
  ) {
    this.deck = new Deck(reel);
    this.listening = reel.entries$.subscribe((entry) => this.journal.add(entry));
    // A battle prints its errors only while nobody listens to its log, and the inspector does.
    this.listening.add(
      logToConsole({ events$: reel.entries$.pipe(filter((it) => it.type === "log")) }, "error"),
    );
  }

  get pageCount(): number {
    return this.pages.size;
  }

  control(control: Control): void {
    this.deck.control(control);
    this.updateAll();
  }

  /** Keeps a page up to date until its stream closes. */
  show(stream: Writable, { selection, session, through }: Viewpoint): void {
    const isKnown = session === this.id;
    const page: Page = {
      stream,
      selection,
      has: isKnown ? { setting: this.setting } : {},
      through: isKnown ? Math.min(through, this.journal.through) : 0,
    };
    this.pages.add(page);
    this.glances ??= setInterval(() => this.updateAll(), GLANCE[this.reel.mode]);
    stream.on("close", () => {
      this.pages.delete(page);
      if (this.pages.size > 0) return;
      clearInterval(this.glances);
      this.glances = undefined;
    });
    this.update(page);
  }

  /** Each page is left with the last that there was to see. */
  close(): void {
    clearInterval(this.glances);
    this.updateAll();
    for (const { stream } of this.pages) stream.end();
    this.pages.clear();
    this.listening.unsubscribe();
    this.deck.close();
    this.reel.close();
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

  private update(page: Page): void {
    // Nothing is queued for a slow page: once it has caught up, it gets the latest.
    if (page.stream.writableLength > 0) return;
    const display = this.display(page);
    const parts = Object.keys(display) as (keyof Display)[];
    const update: Update = Object.fromEntries(
      parts.filter((part) => display[part] !== page.has[part]).map((part) => [part, display[part]]),
    );
    if (page.through < this.journal.through) {
      update.entries = this.journal.after(page.through);
      update.through = page.through = this.journal.through;
    }
    page.has = display;
    if (Object.keys(update).length > 0) page.stream.write(this.encoder.encode(update));
  }

  private display({ selection, has }: Page): Display {
    const { reel, deck } = this;
    const moment = reel.moment();
    const place = moment.picture.actors.findIndex(
      ({ kind, id }) => kind === selection.kind && id === selection.id,
    );
    const snapshot = moment.snapshots[place] as AnyMachineSnapshot | undefined;
    const context = snapshot ? this.contextOf(snapshot) : null;
    const told = has.explanation;
    // On the march, explaining costs a host as much as all the rest, so it is done once a second.
    const isRecent =
      reel.mode === "watched" &&
      deck.running &&
      has.context === context &&
      has.tick !== reel.last &&
      reel.last - (told?.tick ?? -Infinity) < reel.battle.settings.tickRate;
    const explanation = isRecent && told ? told : this.explain(selection, moment);
    return {
      ...moment.picture,
      setting: (this.setting ??= this.describe(moment)),
      running: deck.running,
      speed: deck.speed,
      first: reel.first,
      last: reel.last,
      breakpoints: deck.breakpoints,
      stop: deck.stop,
      chart: snapshot ? this.chartOf(snapshot.machine, moment.picture.actors[place].behaviour) : null,
      context,
      explanation: sameOr(told, explanation),
    };
  }

  /** Of the selected unit, or else of the first member of the selected squad or a peer's own unit. */
  private explain({ kind, id, unit }: Selection, { picture }: Moment): Display["explanation"] {
    const { squads, peers } = picture.organisation;
    const { battle } = this.reel;
    const row =
      kind === "peer"
        ? peers.find((peer) => peer.id === id)?.row
        : kind === "battle" || kind === "formation"
          ? null
          : squads.find((squad) => squad.id === id)?.rows[0];
    const chosen = unit ?? picture.roster.ids[row ?? -1];
    return chosen ? { unit: chosen, tick: battle.ticks, text: battle.explain(chosen) } : null;
  }

  private describe({ picture }: Moment): Setting {
    const { mode, battle } = this.reel;
    const around = boxAround(picture, rowsIn(picture.roster), SURROUNDINGS);
    let ground: Setting["ground"] = null;
    callHost(
      () => (ground = groundPicture(battle.terrain, around)),
      printFailureOf("The terrain, which the inspector leaves out,"),
    );
    return { session: this.id, title: this.title, mode, tickRate: battle.settings.tickRate, ground };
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
