// Vectors, poses, seeded chance and noise. Lengths are metres; Y is up and forward is -Z.

export type Vec = readonly [x: number, y: number, z: number];

/** Applied in the order scale, roll (about Z), pitch (X), yaw (Y), move. Angles are radians. */
export interface Pose {
  at?: Vec;
  yaw?: number;
  pitch?: number;
  roll?: number;
  scale?: number;
}

export interface Upright {
  at: Vec;
  yaw: number;
}

export const TURN = 2 * Math.PI;
export const SIDES = [-1, 1] as const;

export const range = (count: number): number[] => Array.from({ length: count }, (_, i) => i);
export const lerp = (a: number, b: number, t: number): number => a + (b - a) * t;
export const clamp = (x: number, low: number, high: number): number => Math.min(Math.max(x, low), high);
export const wrap = (x: number, period: number): number => ((x % period) + period) % period;

/** 0 at `from` and before it, 1 at `to` and past it, and level at both. */
export function ease(from: number, to: number, x: number): number {
  const t = clamp((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

/** Evenly spaced values from `from` to `to`, both included, at most `step` apart. */
export function steps(from: number, to: number, step: number): number[] {
  const count = Math.max(1, Math.ceil(Math.abs(to - from) / step - 1e-9));
  return range(count + 1).map((i) => lerp(from, to, i / count));
}

/** Each item with the next. */
export const pairs = <T>(items: readonly T[]): [T, T][] => items.slice(1).map((item, i) => [items[i], item]);

/** The item at `index`, counting round and round. */
export const cycle = <T>(items: readonly T[], index: number): T => items[wrap(Math.floor(index), items.length)];

export const add = (a: Vec, b: Vec): Vec => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const sub = (a: Vec, b: Vec): Vec => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const mul = (a: Vec, s: number): Vec => [a[0] * s, a[1] * s, a[2] * s];
export const norm = (a: Vec): number => Math.hypot(...a);
export const between = (a: Vec, b: Vec, t: number): Vec => add(a, mul(sub(b, a), t));
export const cross = (a: Vec, b: Vec): Vec => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** The yaw that turns forward toward `direction`. */
export const yawOf = (direction: Vec): number => Math.atan2(-direction[0], -direction[2]);

function turned(u: number, v: number, angle: number): [number, number] {
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  return [u * cosine - v * sine, u * sine + v * cosine];
}

export function place({ at = [0, 0, 0], yaw = 0, pitch = 0, roll = 0, scale = 1 }: Pose, point: Vec): Vec {
  let [x, y, z] = mul(point, scale);
  [x, y] = turned(x, y, roll);
  [y, z] = turned(y, z, pitch);
  [z, x] = turned(z, x, yaw);
  return add(at, [x, y, z]);
}

/** The pose's rotation as x, y, z, w. */
export function quaternion({ yaw = 0, pitch = 0, roll = 0 }: Pose): number[] {
  const [sy, sp, sr] = [yaw, pitch, roll].map((angle) => Math.sin(angle / 2));
  const [cy, cp, cr] = [yaw, pitch, roll].map((angle) => Math.cos(angle / 2));
  return [
    cy * sp * cr + sy * cp * sr,
    sy * cp * cr - cy * sp * sr,
    cy * cp * sr - sy * sp * cr,
    cy * cp * cr + sy * sp * sr,
  ];
}

/** A number in [0, 1) that depends only on two whole numbers. */
export function hash(a: number, b: number): number {
  let bits = Math.imul(a, 0x9e3779b1) ^ Math.imul(b + 0x632be5ab, 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  bits = Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** Smooth noise between -1 and 1, with features about one unit apart. */
export function noise(x: number, z: number): number {
  const [i, j] = [Math.floor(x), Math.floor(z)];
  const row = (k: number) => lerp(hash(i, k), hash(i + 1, k), ease(0, 1, x - i));
  return 2 * lerp(row(j), row(j + 1), ease(0, 1, z - j)) - 1;
}

export class Random {
  private draws = 0;

  constructor(private readonly seed: number) {}

  between(low: number, high: number): number {
    return lerp(low, high, hash(this.seed, this.draws++));
  }

  chance(share: number): boolean {
    return this.between(0, 1) < share;
  }

  pick<T>(items: readonly T[]): T {
    return cycle(items, this.between(0, items.length));
  }
}
