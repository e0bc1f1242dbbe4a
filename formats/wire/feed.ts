import { InputError } from "../../model/input-error.ts";
import type { PeerView } from "../../model/views.ts";
import { packFrame, packPart, type PublicPart, type SidePart } from "./frame.ts";
import { PublicEncoder, type FrameExtras, type FrameSample } from "./public-encoder.ts";
import { SideEncoder } from "./side-encoder.ts";
import type { FeedRoster, FeedSource } from "./source.ts";

/** Views of the squads cost more than all the rest, so they are read this seldom unless their members change. */
const FRAMES_PER_SQUAD_READ = 4;

/** Gives one client's next frame, for a `Mirror`, or null if it has had the latest. */
export type Viewer = () => Uint8Array | null;

/** The side whose orders a peer may see. Spectators and disconnected peers see none. */
const sideOf = (peer: PeerView | undefined): string | null =>
  !peer || peer.ai || peer.state === "spectating" || peer.state === "disconnected" ? null : peer.side;

/** Packs at most once, on first use. */
function lazily(pack: () => Uint8Array): () => Uint8Array {
  let bytes: Uint8Array | undefined;
  return () => (bytes ??= pack());
}

type Encodings = { changes(): Uint8Array; key(): Uint8Array };

const encodingsOf = <Part extends PublicPart | SidePart>(changes: Part, keyframe: () => Part): Encodings => ({
  changes: lazily(() => packPart(changes)),
  key: lazily(() => packPart(keyframe())),
});

const frameOf = (publicPart: Encodings, sidePart?: Encodings): Encodings => ({
  changes: lazily(() => packFrame(false, publicPart.changes(), sidePart?.changes() ?? null)),
  key: lazily(() => packFrame(true, publicPart.key(), sidePart?.key() ?? null)),
});

/** A battle as a stream of small binary frames, for any transport that keeps them in order. */
export class Feed {
  private readonly publicEncoder: PublicEncoder;
  private sideEncoders = new Map<string, SideEncoder>();
  /** The latest frame, for each side and for spectators. */
  private frames = new Map<string | null, Encodings>();
  private roster: FeedRoster | undefined;
  private count = 0;

  constructor(private readonly battle: FeedSource) {
    this.publicEncoder = new PublicEncoder(battle);
  }

  /** Makes the next frame. Call it at a steady rate, such as every third tick. */
  capture(extras: FrameExtras = {}): void {
    const { battle, publicEncoder } = this;
    const roster = battle.bulk.roster();
    const peers = battle.peers();
    const sides = new Set(peers.flatMap((peer) => sideOf(peer) ?? []));
    const hasChanged = roster !== this.roster || [...sides].some((side) => !this.sideEncoders.has(side));
    const squads = hasChanged || this.count % FRAMES_PER_SQUAD_READ === 0 ? battle.squads() : undefined;
    const sample: FrameSample = { roster, numbers: battle.bulk.peek(), peers, squads };
    this.roster = roster;
    this.count++;

    const publicPart = encodingsOf(publicEncoder.update(sample, extras), () => publicEncoder.keyframe());
    this.frames = new Map([[null, frameOf(publicPart)]]);
    this.sideEncoders = new Map(
      [...sides].map((side) => [side, this.sideEncoders.get(side) ?? new SideEncoder(side)]),
    );
    for (const [side, sideEncoders] of this.sideEncoders) {
      this.frames.set(
        side,
        frameOf(
          publicPart,
          encodingsOf(sideEncoders.update(sample), () => sideEncoders.keyframe()),
        ),
      );
    }
  }

  /** What one peer, or a spectator, may see. It gives a keyframe at first, after a missed frame and on a change of side. */
  viewer(peer?: string): Viewer {
    let seen = { count: -1, side: null as string | null };
    return () => {
      if (seen.count === this.count) return null;
      const side = peer === undefined ? null : sideOf(this.publicEncoder.peers.get(peer));
      const frame = this.frames.get(side);
      if (!frame) throw new InputError("call capture() before reading a viewer");
      const follows = seen.count === this.count - 1 && seen.side === side;
      seen = { count: this.count, side };
      return follows ? frame.changes() : frame.key();
    };
  }
}
