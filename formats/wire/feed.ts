import { InputError } from "../../model/input-error.ts";
import { readOrThrow } from "../../model/problems.ts";
import type { Refusal } from "../../model/result.ts";
import type { PeerView } from "../../model/views.ts";
import { FeedHooks } from "./feed-hooks.ts";
import { feedOptionsSchema, hasFog, seesAll, type FeedOptions } from "./feed-options.ts";
import { refuseRevealingPreview, refuseUnseen, type Knowledge } from "./fog-orders.ts";
import { Fog, friendTestOf } from "./fog.ts";
import { packFrame, packPart, type PublicPart, type SidePart } from "./frame.ts";
import { PublicEncoder } from "./public-encoder.ts";
import { Sampler, type FrameExtras, type Sample } from "./sampler.ts";
import { SideEncoder } from "./side-encoder.ts";
import type { FeedSource } from "./source.ts";

/** Gives one client's next frame, for a `Mirror`, or null if it has had the latest. */
export type Viewer = () => Uint8Array | null;

/** The side whose view a peer gets. Spectators and disconnected peers have none. */
const sideOf = (peer: PeerView | undefined): string | null =>
  !peer || peer.ai || peer.state === "spectating" || peer.state === "disconnected" ? null : peer.side;

/** Packs at most once, on first use. */
function lazily(pack: () => Uint8Array): () => Uint8Array {
  let bytes: Uint8Array | undefined;
  return () => (bytes ??= pack());
}

type Encodings = { changes(): Uint8Array; key(): Uint8Array };

function encode<Part extends PublicPart | SidePart>(
  encoder: { update(sample: Sample): Part; keyframe(): Part },
  sample: Sample,
): Encodings {
  const changes = encoder.update(sample);
  return { changes: lazily(() => packPart(changes)), key: lazily(() => packPart(encoder.keyframe())) };
}

const frameOf = (publicPart: Encodings, sidePart?: Encodings): Encodings => ({
  changes: lazily(() => packFrame(false, publicPart.changes(), sidePart?.changes() ?? null)),
  key: lazily(() => packFrame(true, publicPart.key(), sidePart?.key() ?? null)),
});

/** One side's viewers, or the spectators. Those with no `fog` share one public part. */
type Audience = {
  sideEncoder?: SideEncoder;
  fog?: { filter: Fog; encoder: PublicEncoder };
  frame?: Encodings;
};

/** A battle as a stream of small binary frames, for any transport that keeps them in order. */
export class Feed {
  private readonly hooks: FeedHooks;
  private readonly sampler: Sampler;
  private readonly sharedEncoder = new PublicEncoder();
  private audiences = new Map<string | null, Audience>();
  /** At the latest frame. */
  private sideOfPeer = new Map<string | undefined, string | null>();
  private count = 0;

  constructor(
    private readonly battle: FeedSource,
    options: FeedOptions = {},
  ) {
    this.hooks = new FeedHooks(readOrThrow(feedOptionsSchema, options, "options"));
    this.sampler = new Sampler(battle, this.hooks);
  }

  /** Makes the next frame. Call it at a steady rate, such as every third tick. */
  capture(extras: FrameExtras = {}): void {
    const roster = this.battle.bulk.roster();
    const peers = this.battle.peers();
    const sideOfPeer = new Map(peers.map((peer) => [peer.id, sideOf(peer)]));
    const sides = [...new Set([null, ...sideOfPeer.values()])];
    const hasNewSide = sides.some((side) => !this.audiences.has(side));
    const sample = this.sampler.take(extras, peers, hasNewSide);
    this.sideOfPeer = sideOfPeer;
    this.audiences = new Map(sides.map((side) => [side, this.audiences.get(side) ?? this.audienceOf(side)]));
    this.count++;

    let shared: Encodings | undefined;
    for (const audience of this.audiences.values()) {
      const { fog, sideEncoder } = audience;
      const seen = fog?.filter.filter(sample, roster) ?? sample;
      const publicPart = fog ? encode(fog.encoder, seen) : (shared ??= encode(this.sharedEncoder, sample));
      audience.frame = frameOf(publicPart, sideEncoder && encode(sideEncoder, seen));
    }
  }

  /** What one peer, or a spectator, may see. It gives a keyframe at first, after a missed frame and on a change of side. */
  viewer(peer?: string): Viewer {
    let seen = { count: -1, side: null as string | null };
    return () => {
      if (seen.count === this.count) return null;
      const side = this.sideOfPeer.get(peer) ?? null;
      const frame = this.audiences.get(side)?.frame;
      if (!frame) throw new InputError("call capture() before reading a viewer");
      const follows = seen.count === this.count - 1 && seen.side === side;
      seen = { count: this.count, side };
      return follows ? frame.changes() : frame.key();
    };
  }

  /** Under fog, the refusal of a client's order that names what its side does not see. Ask before `battle.order`. */
  refuseOrder(peer: string, order: unknown): Refusal | undefined {
    return hasFog(this.hooks.options) ? refuseUnseen(order, this.knowledgeOf(peer)) : undefined;
  }

  /** The same for a preview, which is also refused where it would show where an enemy is. */
  refusePreview(peer: string, order: unknown): Refusal | undefined {
    if (!hasFog(this.hooks.options)) return undefined;
    return this.refuseOrder(peer, order) ?? refuseRevealingPreview(this.battle, peer, order);
  }

  /** Whether a peer may be told of a squad: there is no fog, or it is a friend's, or it was in their latest frame. */
  seesSquad(peer: string, squad: string): boolean {
    return !hasFog(this.hooks.options) || this.knowledgeOf(peer).seesSquad(squad);
  }

  private knowledgeOf(peer: string): Knowledge {
    const { battle } = this;
    const side = sideOf(battle.peer(peer));
    const fog = this.audiences.get(side)?.fog?.filter;
    const isFriendly = (view?: { side: string }): boolean => !!view && friendTestOf(battle, side)(view.side);
    return {
      seesSquad: (id) => fog?.seesSquad(id) || isFriendly(battle.squad(id)),
      seesUnit: (id) => fog?.seesUnit(id) || isFriendly(battle.unit(id)),
    };
  }

  private audienceOf(side: string | null): Audience {
    const { battle, hooks } = this;
    return {
      sideEncoder: side !== null || hooks.options.sideData ? new SideEncoder(side, hooks) : undefined,
      fog: seesAll(hooks.options, side)
        ? undefined
        : { filter: new Fog(battle, hooks, side), encoder: new PublicEncoder() },
    };
  }
}
