import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plus, xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";

/**
 * The most by which a unit's reach is longer than the least, as a share. With one reach for all, a centimetre
 * decides whether a whole rank strikes, and decides it the same way for every seed.
 */
export const LONGER_ARM = 0.4;

/** What combat keeps of every unit, by row. */
type Columns = {
  /** Metres from its body to the furthest body that it can strike. */
  reach: Float32Array;
  /** The share of its health that it has lost. */
  wounds: Float32Array;
  /** Seconds until it can strike or shoot again; 0 before it first has cause to. */
  recovery: Float32Array;
  /** 1 from the run-up of a charge until its first blow. */
  impetus: Uint8Array;
};

export type SavedFighters = Columns & { random: readonly number[] };

function widened<Column extends Float32Array | Uint8Array>(from: Column, to: Column): Column {
  to.set(from);
  return to;
}

/** Combat's own numbers, and its dice. */
export class Fighters implements Columns {
  reach = new Float32Array(0);
  wounds = new Float32Array(0);
  recovery = new Float32Array(0);
  impetus = new Uint8Array(0);
  /** For one beat: the nearest enemy's row or -1, and how many enemies have it within reach. */
  foe = new Int32Array(0);
  beset = new Uint8Array(0);
  random: RandomGenerator;

  constructor(seed: number) {
    const random = xoroshiro128plus(seed);
    random.jump();
    this.random = random;
  }

  makeRoom(rows: number): void {
    if (rows <= this.wounds.length) return;
    this.reach = widened(this.reach, new Float32Array(rows));
    this.wounds = widened(this.wounds, new Float32Array(rows));
    this.recovery = widened(this.recovery, new Float32Array(rows));
    this.impetus = widened(this.impetus, new Uint8Array(rows));
    this.foe = new Int32Array(rows);
    this.beset = new Uint8Array(rows);
  }

  reset(row: number, leastReach: number): void {
    this.reach[row] = leastReach * (1 + LONGER_ARM * uniformFloat32(this.random));
    this.wounds[row] = this.recovery[row] = this.impetus[row] = 0;
  }

  save(rows: number): SavedFighters {
    this.makeRoom(rows);
    return {
      reach: this.reach.subarray(0, rows),
      wounds: this.wounds.subarray(0, rows),
      recovery: this.recovery.subarray(0, rows),
      impetus: this.impetus.subarray(0, rows),
      random: this.random.getState(),
    };
  }

  restore({ reach, wounds, recovery, impetus, random }: SavedFighters): void {
    this.makeRoom(wounds.length);
    this.reach.set(reach);
    this.wounds.set(wounds);
    this.recovery.set(recovery);
    this.impetus.set(impetus);
    this.random = xoroshiro128plusFromState(random);
  }
}
