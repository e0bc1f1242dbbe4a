import { InputError } from "../../model/input-error.ts";
import type { PeerView } from "../../model/views.ts";
import { packFrame, packPart, type Common, type Secret } from "./frame.ts";
import { Plans } from "./plans.ts";
import { Scene, type Notes, type Sample } from "./scene.ts";
import type { Roll, Source } from "./source.ts";

/** Views of the squads cost more than all the rest, so they are read this seldom unless their members change. */
const FRAMES_A_SURVEY = 4;

/** Gives one client's next frame, for a `Mirror`, or null if it has had the latest. */
export type Viewer = () => Uint8Array | null;

/** The side whose plans a peer may see. One who only watches, or is away, sees nobody's. */
const sideOf = (peer: PeerView | undefined): string | null =>
  !peer || peer.ai || peer.state === "spectating" || peer.state === "disconnected" ? null : peer.side;

/** Something packed at most once, and only if somebody asks for it. */
function lazily(pack: () => Uint8Array): () => Uint8Array {
  let bytes: Uint8Array | undefined;
  return () => (bytes ??= pack());
}

type Forms = { changes(): Uint8Array; key(): Uint8Array };

const formsOf = <Part extends Common | Secret>(changes: Part, whole: () => Part): Forms => ({
  changes: lazily(() => packPart(changes)),
  key: lazily(() => packPart(whole())),
});

const frameOf = (common: Forms, secret?: Forms): Forms => ({
  changes: lazily(() => packFrame(false, common.changes(), secret?.changes() ?? null)),
  key: lazily(() => packFrame(true, common.key(), secret?.key() ?? null)),
});

/** A battle as a stream of small binary frames, for any transport that keeps them in order. */
export class Feed {
  private readonly scene: Scene;
  private plans = new Map<string, Plans>();
  /** The latest frame, for each side and for spectators. */
  private frames = new Map<string | null, Forms>();
  private roll: Roll | undefined;
  private count = 0;

  constructor(private readonly battle: Source) {
    this.scene = new Scene(battle);
  }

  /** Makes the next frame. Call it at a steady rate, such as every third tick. */
  capture(notes: Notes = {}): void {
    const { battle, scene } = this;
    const roll = battle.bulk.roster();
    const peers = battle.peers();
    const sides = new Set(peers.flatMap((peer) => sideOf(peer) ?? []));
    const isNews = roll !== this.roll || [...sides].some((side) => !this.plans.has(side));
    const squads = isNews || this.count % FRAMES_A_SURVEY === 0 ? battle.squads() : undefined;
    const sample: Sample = { roll, numbers: battle.bulk.read(), peers, squads };
    this.roll = roll;
    this.count++;

    const common = formsOf(scene.follow(sample, notes), () => scene.whole());
    this.frames = new Map([[null, frameOf(common)]]);
    this.plans = new Map([...sides].map((side) => [side, this.plans.get(side) ?? new Plans(side)]));
    for (const [side, plans] of this.plans) {
      this.frames.set(
        side,
        frameOf(
          common,
          formsOf(plans.follow(sample), () => plans.whole()),
        ),
      );
    }
  }

  /** What one peer, or a spectator, may see. It gives a keyframe at first, after a missed frame and on a change of side. */
  viewer(peer?: string): Viewer {
    let seen = { count: -1, side: null as string | null };
    return () => {
      if (seen.count === this.count) return null;
      const side = peer === undefined ? null : sideOf(this.scene.peers.get(peer));
      const frame = this.frames.get(side);
      if (!frame) throw new InputError("call capture() before reading a viewer");
      const follows = seen.count === this.count - 1 && seen.side === side;
      seen = { count: this.count, side };
      return follows ? frame.changes() : frame.key();
    };
  }
}
