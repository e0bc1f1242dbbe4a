import { uniformFloat32 } from "pure-rand/distribution/uniformFloat32";
import { xoroshiro128plus, xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";

/**
 * The most by which a unit's reach is longer than the least, as a share. With one reach for all, a centimetre
 * decides whether a whole rank strikes, and decides it the same way for every seed.
 */
export const REACH_SPREAD = 0.4;

const SAVED = ["reach", "recovery", "impetus"] as const;

export type SavedFighters = Pick<Fighters, (typeof SAVED)[number]> & { random: readonly number[] };

/** Combat's own numbers, by row, and its random numbers. */
export class Fighters {
  /** Metres from its body to the furthest body that it can strike. */
  reach = new Float32Array(0);

  /** Seconds until it can strike or shoot again; 0 before it first has cause to. */
  recovery = new Float32Array(0);
  /** 1 from the run-up of a charge until its first blow. */
  impetus = new Uint8Array(0);
  /** For one step: the nearest enemy's row or -1, and how many enemies have it within reach. */
  foe = new Int32Array(0);
  attackers = new Uint8Array(0);
  /** For one step: the metres by which the nearest of those who go for it is out of reach. */
  leastShort = new Float32Array(0);
  random: RandomGenerator;

  constructor(seed: number) {
    const random = xoroshiro128plus(seed);
    random.jump();
    this.random = random;
  }

  makeRoom(rows: number): void {
    if (rows <= this.reach.length) return;
    for (const column of [...SAVED, "foe", "attackers", "leastShort"] as const) {
      const larger = new (this[column].constructor as Float32ArrayConstructor)(rows);
      larger.set(this[column]);
      this[column] = larger as never;
    }
  }

  reset(row: number, leastReach: number): void {
    this.reach[row] = leastReach * (1 + REACH_SPREAD * uniformFloat32(this.random));
    this.recovery[row] = this.impetus[row] = 0;
  }

  save(rows: number): SavedFighters {
    this.makeRoom(rows);
    const columns = Object.fromEntries(SAVED.map((column) => [column, this[column].subarray(0, rows)]));
    return { ...columns, random: this.random.getState() } as SavedFighters;
  }

  restore(saved: SavedFighters): void {
    this.makeRoom(saved.reach.length);
    for (const column of SAVED) this[column].set(saved[column]);
    this.random = xoroshiro128plusFromState(saved.random);
  }
}
