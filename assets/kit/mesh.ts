// Flat-shaded, vertex-coloured geometry, and the few solids that everything is made of.
import { TURN, cycle, lerp, norm, pairs, place, range, sub, yawOf } from './math.ts';
import type { Pose, Random, Vec } from './math.ts';

/** 0xRRGGBB in sRGB. */
export type Colour = number;

export const channels = (colour: Colour): number[] => [colour >> 16, (colour >> 8) & 255, colour & 255];

export function mix(a: Colour, b: Colour, t: number): Colour {
  const other = channels(b);
  return channels(a).reduce((colour, channel, i) => (colour << 8) | Math.round(lerp(channel, other[i], t)), 0);
}

export const darker = (colour: Colour, share: number): Colour => mix(colour, 0x101828, share);

export interface Corner {
  point: Vec;
  colour: Colour;
}

export class Mesh {
  /** Three to a triangle. */
  readonly corners: Corner[] = [];

  /** A convex polygon, counter-clockwise from the front, in one colour or one for each point. */
  face(points: readonly Vec[], colour: Colour | ((point: Vec) => Colour)): this {
    const corners = points.map((point) => ({ point, colour: typeof colour === 'number' ? colour : colour(point) }));
    for (const [b, c] of pairs(corners.slice(1))) {
      this.corners.push(corners[0], b, c);
    }
    return this;
  }

  add(part: Mesh, pose: Pose = {}): this {
    for (const { point, colour } of part.corners) {
      this.corners.push({ point: place(pose, point), colour });
    }
    return this;
  }

  /** Adds a part, moved and not turned. */
  put(part: Mesh, x: number, y: number, z: number): this {
    return this.add(part, { at: [x, y, z] });
  }
}

/** Joins rings of equal length, from the bottom up, and closes both ends. Bands take the colours in turn. */
export function loft(rings: readonly Vec[][], colours: readonly Colour[], top = colours[colours.length - 1]): Mesh {
  const mesh = new Mesh();
  pairs(rings).forEach(([low, high], band) => {
    for (const i of range(low.length)) {
      mesh.face([low[i], cycle(low, i + 1), cycle(high, i + 1), high[i]], cycle(colours, band));
    }
  });
  return mesh.face(rings[0].toReversed(), colours[0]).face(rings[rings.length - 1], top);
}

export const rectangle = (width: number, y: number, depth: number): Vec[] => [
  [-width / 2, y, depth / 2],
  [width / 2, y, depth / 2],
  [width / 2, y, -depth / 2],
  [-width / 2, y, -depth / 2],
];

export const ring = (radius: number, y: number, sides: number): Vec[] =>
  range(sides).map((i) => place({ yaw: (TURN * i) / sides }, [radius, y, 0]));

/** Like every solid here, it stands on the origin. */
export const box = (width: number, height: number, depth: number, colour: Colour, top = colour): Mesh =>
  loft([rectangle(width, 0, depth), rectangle(width, height, depth)], [colour], top);

/** A roof whose ridge runs along X. */
export const gable = (width: number, height: number, depth: number, colour: Colour): Mesh =>
  loft([rectangle(width, 0, depth), rectangle(width, height, 0)], [colour]);

export type Profile = readonly (readonly [radius: number, y: number])[];

export const lathe = (profile: Profile, sides: number, colours: readonly Colour[], top?: Colour): Mesh =>
  loft(
    profile.map(([radius, y]) => ring(radius, y, sides)),
    colours,
    top,
  );

export const drum = (radius: number, height: number, sides: number, colour: Colour, top = colour): Mesh =>
  loft([ring(radius, 0, sides), ring(radius, height, sides)], [colour], top);

export const cone = (radius: number, height: number, sides: number, colour: Colour): Mesh =>
  loft([ring(radius, 0, sides), ring(0, height, sides)], [colour]);

/** A rough ball: a stone, a bush or the crown of a tree. */
export function lump(random: Random, radius: number, height: number, colours: readonly Colour[]): Mesh {
  const rough = (share: number, y: number) =>
    ring(radius * share, y * height, 5).map((point) =>
      place({ yaw: -1.9 * y, scale: random.between(0.88, 1.12) }, point),
    );
  return loft([rough(0.55, 0), rough(1, 0.33), rough(0.85, 0.72), ring(0, height, 5)], colours);
}

/** A square bar between two points. */
export function beam(from: Vec, to: Vec, thickness: number, colour: Colour): Mesh {
  const along = sub(to, from);
  const pitch = Math.atan2(along[1], Math.hypot(along[0], along[2])) - TURN / 4;
  return new Mesh().add(box(thickness, norm(along), thickness, colour), { at: from, yaw: yawOf(along), pitch });
}

/** An upright rectangle that faces +Z. */
export const panel = (width: number, height: number, colour: Colour): Mesh =>
  new Mesh().face(
    [
      [-width / 2, 0, 0],
      [width / 2, 0, 0],
      [width / 2, height, 0],
      [-width / 2, height, 0],
    ],
    colour,
  );

/** A level rectangle. */
export const patch = (width: number, depth: number, colour: Colour): Mesh =>
  new Mesh().face(rectangle(width, 0, depth), colour);
