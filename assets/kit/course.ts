// The centre line of a closed road: straights joined by arcs. Places on it are named by their
// distance along the lap, measured on the level from the beginning of straight 0.
import { TURN, add, cycle, ease, lerp, norm, pairs, place, steps, sub, wrap, yawOf } from './math.ts';
import type { Upright, Vec } from './math.ts';

/** A corner of the plan, and the radius of the bend that rounds it. Straight i leads into bend i. */
export type Corner = readonly [x: number, z: number, radius: number];

export interface Span {
  from: number;
  to: number;
}

/** A value that changes along the lap. */
export type Along = (distance: number) => number;

export const part = ({ from, to }: Span, share: number): number => lerp(from, to, share);
export const around = (middle: number, length: number): Span => ({
  from: middle - length / 2,
  to: middle + length / 2,
});
export const within = ({ from, to }: Span, distance: number): boolean => from <= distance && distance <= to;

/** Eases from key to key, and holds the first and last values. */
export function keyed(keys: readonly (readonly [distance: number, value: number])[]): Along {
  return (distance) =>
    pairs(keys).reduce((value, [a, b]) => value + (b[1] - a[1]) * ease(a[0], b[0], distance), keys[0][1]);
}

interface Piece extends Span {
  start: Vec;
  yaw: number;
  /** 1 / radius; positive to the left. */
  curvature: number;
}

function layOut(corners: readonly Corner[]): Piece[] {
  const point = (i: number): Vec => [cycle(corners, i)[0], 0, cycle(corners, i)[1]];
  const leg = (i: number) => sub(point(i), point(i - 1));
  const turn = (i: number) => wrap(yawOf(leg(i + 1)) - yawOf(leg(i)) + TURN / 2, TURN) - TURN / 2;
  const tangent = (i: number) => cycle(corners, i)[2] * Math.tan(Math.abs(turn(i)) / 2);
  let to = 0;
  return corners.flatMap(([, , radius], i) => {
    const straight = norm(leg(i)) - tangent(i - 1) - tangent(i);
    if (straight < 0) {
      throw new Error(`bend ${i} overlaps the one before it by ${-straight} m`);
    }
    const yaw = yawOf(leg(i));
    const piece = (ahead: number, length: number, curvature: number): Piece => {
      const from = to;
      to += length;
      return { from, to, yaw, curvature, start: place({ at: point(i - 1), yaw }, [0, 0, -ahead]) };
    };
    return [
      piece(tangent(i - 1), straight, 0),
      piece(tangent(i - 1) + straight, radius * Math.abs(turn(i)), Math.sign(turn(i)) / radius),
    ];
  });
}

export class Plan {
  readonly length: number;
  private readonly pieces: Piece[];

  constructor(corners: readonly Corner[]) {
    this.pieces = layOut(corners);
    this.length = cycle(this.pieces, -1).to;
  }

  get lap(): Span {
    return { from: 0, to: this.length };
  }

  straight(index: number): Span {
    return this.pieces[2 * index];
  }

  bend(index: number): Span {
    return this.pieces[2 * index + 1];
  }

  curvature(distance: number): number {
    return this.pieceAt(distance).curvature;
  }

  /** On the centre line at height 0, facing along it. */
  locate(distance: number): Upright {
    const { from, start, yaw, curvature } = this.pieceAt(distance);
    const run = wrap(distance, this.length) - from;
    const turn = run * curvature;
    const chord = curvature === 0 ? run : (2 * Math.sin(turn / 2)) / curvature;
    return { at: place({ at: start, yaw: yaw + turn / 2 }, [0, 0, -chord]), yaw: yaw + turn };
  }

  private pieceAt(distance: number): Piece {
    return this.pieces.findLast(({ from }) => from <= wrap(distance, this.length)) ?? this.pieces[0];
  }
}

export interface Nearest {
  distance: number;
  /** From the road's edge, on the level; negative on the road. */
  gap: number;
  height: number;
}

/** A plan with heights and widths. */
export class Course {
  private readonly samples: { distance: number; at: Vec; half: number }[];

  constructor(
    readonly plan: Plan,
    readonly height: Along,
    readonly width: Along,
  ) {
    this.samples = steps(0, plan.length, 0.06).map((distance) => ({
      distance,
      at: this.point(distance),
      half: width(distance) / 2,
    }));
  }

  /** `offset` is to the right of the centre line and `lift` above the road. */
  point(distance: number, offset = 0, lift = 0): Vec {
    const height = this.height(wrap(distance, this.plan.length));
    return add(place(this.plan.locate(distance), [offset, 0, 0]), [0, height + lift, 0]);
  }

  /** As `point`, with the offset measured outward from the left (-1) or right (1) edge. */
  edge(distance: number, side: number, outward = 0, lift = 0): Vec {
    return this.point(distance, side * (this.width(distance) / 2 + outward), lift);
  }

  /** Upright, and facing along the road. */
  pose(distance: number, offset = 0, lift = 0): Upright {
    return { at: this.point(distance, offset, lift), yaw: this.plan.locate(distance).yaw };
  }

  /** Beside the road, with its +Z toward it. */
  beside(distance: number, side: number, outward: number, lift = 0): Upright {
    return { at: this.edge(distance, side, outward, lift), yaw: this.plan.locate(distance).yaw - (side * TURN) / 4 };
  }

  /** Over about two car lengths, so that a step in the road does not count as a slope. */
  pitch(distance: number): number {
    return Math.atan2(this.point(distance + 0.125)[1] - this.point(distance - 0.125)[1], 0.25);
  }

  nearest(x: number, z: number): Nearest {
    let best = { distance: 0, gap: Infinity, height: 0 };
    for (const { distance, at, half } of this.samples) {
      const gap = Math.sqrt((x - at[0]) ** 2 + (z - at[2]) ** 2) - half;
      if (gap < best.gap) {
        best = { distance, gap, height: at[1] };
      }
    }
    return best;
  }
}
