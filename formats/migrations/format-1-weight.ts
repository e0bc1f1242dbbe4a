/** What format 1 holds of the field, as far as weight concerns it. */
export type WeightlessField = {
  units: Record<string, Float64Array>;
  records: ({ mount: { at: unknown } | null } | null)[];
  anchors: { rows: number[]; walks: boolean; speed: number }[];
};

// The built-in troops of format 2, which are all that format 1 has: m/s², and radians a second.
const FOOT = { acceleration: 8, turnRate: 3 * Math.PI };
const HORSE = { acceleration: 5, turnRate: (2 * Math.PI) / 3 };
const SQUAD_SHARE = 0.6;

/** Gives units and anchors their weight. Those who were walking go on at the speed that they had. */
export function addWeight({ units, records, anchors }: WeightlessField): void {
  const bodies = records.map((record) => (record?.mount && record.mount.at === null ? HORSE : FOOT));
  const walked = new Set(anchors.flatMap(({ rows, walks }) => (walks ? rows : [])));
  const walking = Uint8Array.from(records, (_, row) => (walked.has(row) ? units.shouldMove[row] : 0));
  Object.assign(units, {
    acceleration: Float32Array.from(bodies, (body) => body.acceleration),
    turnRate: Float32Array.from(bodies, (body) => body.turnRate),
    lookX: units.facingX.slice(),
    lookY: units.facingY.slice(),
    strideX: Float32Array.from(units.stepX, (step, row) => step * walking[row]),
    strideY: Float32Array.from(units.stepY, (step, row) => step * walking[row]),
    walking,
    sidestep: new Float32Array(records.length),
    squeezes: new Uint8Array(records.length),
  });
  delete units.backsOff;
  for (const anchor of anchors) {
    const { march, arrival } = anchor as { march?: object | null; arrival?: { after: object } | null };
    // A march that was under way takes no turns.
    Object.assign(march ?? arrival?.after ?? {}, {
      narrows: [],
      shift: 0,
      wantedShift: 0,
      waitsFor: null,
      stopAt: 0,
      isWaiting: false,
    });
    const least = Math.min(FOOT.acceleration, ...anchor.rows.map((row) => bodies[row].acceleration));
    Object.assign(anchor, {
      wantedSpeed: anchor.speed,
      acceleration: SQUAD_SHARE * least,
      isTurning: false,
      pressedFor: 0,
      turn: null,
    });
  }
}
