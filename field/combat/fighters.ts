import { xoroshiro128plus, xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";

/** What combat keeps of every unit, by row. A row of zeros is a fresh unit. */
type Columns = {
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
    this.wounds = widened(this.wounds, new Float32Array(rows));
    this.recovery = widened(this.recovery, new Float32Array(rows));
    this.impetus = widened(this.impetus, new Uint8Array(rows));
    this.foe = new Int32Array(rows);
    this.beset = new Uint8Array(rows);
  }

  freshen(row: number): void {
    this.wounds[row] = this.recovery[row] = this.impetus[row] = 0;
  }

  save(rows: number): SavedFighters {
    this.makeRoom(rows);
    return {
      wounds: this.wounds.subarray(0, rows),
      recovery: this.recovery.subarray(0, rows),
      impetus: this.impetus.subarray(0, rows),
      random: this.random.getState(),
    };
  }

  restore({ wounds, recovery, impetus, random }: SavedFighters): void {
    this.makeRoom(wounds.length);
    this.wounds.set(wounds);
    this.recovery.set(recovery);
    this.impetus.set(impetus);
    this.random = xoroshiro128plusFromState(random);
  }
}
