// The land of a diorama: a block of faceted ground that rises or dips to carry the road.
import type { Course, Span } from './course.ts';
import type { Node } from './gltf.ts';
import { TURN, cross, ease, hash, lerp, norm, pairs, range, steps, sub } from './math.ts';
import type { Random, Upright, Vec } from './math.ts';
import { Mesh, box, loft, rectangle } from './mesh.ts';
import type { Colour } from './mesh.ts';
import { solid, visual } from './road.ts';

const CELL = 0.22;
/** The ground stays level this far from the road's edge, so that no facet can reach through the road. */
const VERGE = 0.3;
/** The ground beside the road lies this far below it. */
export const ROAD_BED = 0.025;

export interface Land {
  /** Along X and Z, about the origin. */
  size: readonly [number, number];
  /** The underside of the block. */
  base: number;
  /** The height that the land would have without a road. */
  height: (x: number, z: number) => number;
  /** For a facet; `slope` is the sine of its tilt and `gap` its distance from the road. */
  colour: (facet: { at: Vec; slope: number; gap: number }) => Colour;
  /** The block's cut sides. */
  soil: Colour;
  /** How far an embankment or a cutting spreads. */
  bank: number;
  /** Where the road leaves the ground. */
  bridges?: readonly Span[];
  water?: { level: number; colour: Colour };
}

/** A smooth hill of height 1. */
export const mound = (x: number, z: number, radius: number): number => ease(radius, 0, Math.hypot(x, z));

/** The dark board that a diorama stands on; `top` is its upper face. */
export const plinth = ([width, depth]: Land['size'], top: number): Mesh =>
  new Mesh().put(box(width + 0.24, 0.14, depth + 0.24, 0x2b2f3a, 0x3a4050), 0, top - 0.14, 0);

export class Terrain {
  private readonly taken: { x: number; z: number; radius: number }[] = [];

  constructor(
    private readonly course: Course,
    private readonly land: Land,
  ) {}

  point(x: number, z: number): Vec {
    const { height, bank, bridges = [] } = this.land;
    const road = this.course.nearest(x, z);
    const [natural, bed] = [height(x, z), road.height - ROAD_BED];
    const aloft = Math.max(0, ...bridges.map(({ from, to }) => Math.min(road.distance - from, to - road.distance)));
    const carried = natural > bed ? 1 : ease(0.35, 0, aloft);
    return [x, lerp(natural, bed, carried * ease(VERGE + bank, VERGE, road.gap)), z];
  }

  /** A pose on the ground, around which `scatter` will leave `radius` free. */
  claim(x: number, z: number, radius: number, yaw = 0): Upright {
    const pose = { at: this.point(x, z), yaw };
    this.reserve(pose, radius);
    return pose;
  }

  reserve({ at: [x, , z] }: Upright, radius: number): void {
    this.taken.push({ x, z, radius });
  }

  /** Up to `count` things of about `radius`, on dry and gentle ground that is clear of the road and of each other. */
  scatter(random: Random, count: number, radius: number, make: () => Mesh, wanted: (at: Vec) => boolean = () => true) {
    const mesh = new Mesh();
    for (let tries = 0, placed = 0; tries < 40 * count && placed < count; tries++) {
      const [x, z] = this.land.size.map((side) => random.between(-1, 1) * (side / 2 - radius - 0.05));
      if (this.isFree(x, z, radius) && wanted(this.point(x, z))) {
        mesh.add(make(), { ...this.claim(x, z, radius, random.between(0, TURN)), scale: random.between(0.75, 1.25) });
        placed++;
      }
    }
    return mesh;
  }

  /** The land is solid; its water and the sides of its block are drawn. */
  nodes(): Node[] {
    const { size, base, soil, water } = this.land;
    const grid = this.grid();
    const [ground, block] = [new Mesh(), plinth(size, base)];
    pairs(grid).forEach(([near, far], row) => {
      for (const i of range(near.length - 1)) {
        const quad = [near[i], far[i], far[i + 1], near[i + 1], near[i]].slice((row + i) % 2);
        this.addFacet(ground, [quad[0], quad[1], quad[2]]);
        this.addFacet(ground, [quad[0], quad[2], quad[3]]);
      }
    });
    const rims = [grid[0], grid[grid.length - 1], grid.map((row) => row[0]), grid.map((row) => row[row.length - 1])];
    for (const [a, b] of rims.flatMap(pairs)) {
      block.face([a, b, [b[0], base, b[2]], [a[0], base, a[2]]], soil);
    }
    if (water) {
      const outline = (y: number) => rectangle(size[0] - 0.01, y, size[1] - 0.01);
      block.add(loft([outline(base), outline(water.level)], [water.colour]));
    }
    return [solid('terrain', ground), visual('block', block)];
  }

  private grid(): Vec[][] {
    const [xs, zs] = this.land.size.map((side) => steps(-side / 2, side / 2, CELL));
    const shaken = (values: number[], i: number, salt: number) =>
      values[i] + (i > 0 && i < values.length - 1 ? 0.5 * CELL * (hash(i, salt) - 0.5) : 0);
    return zs.map((_z, j) => xs.map((_x, i) => this.point(shaken(xs, i, j), shaken(zs, j, -1 - i))));
  }

  private addFacet(mesh: Mesh, [a, b, c]: Vec[]): void {
    const normal = cross(sub(b, a), sub(c, a));
    const [x, y, z] = range(3).map((axis) => (a[axis] + b[axis] + c[axis]) / 3);
    const slope = Math.hypot(normal[0], normal[2]) / norm(normal);
    mesh.face([a, b, c], this.land.colour({ at: [x, y, z], slope, gap: this.course.nearest(x, z).gap }));
  }

  private isFree(x: number, z: number, radius: number): boolean {
    if (this.taken.some((other) => Math.hypot(x - other.x, z - other.z) < radius + other.radius)) {
      return false;
    }
    const heights = [this.point(x, z), this.point(x + 0.1, z), this.point(x, z + 0.1)].map((point) => point[1]);
    const [low, high] = [Math.min(...heights), Math.max(...heights)];
    const dry = low > (this.land.water?.level ?? -Infinity) + 0.02;
    return dry && high - low < 0.07 && this.course.nearest(x, z).gap > 1.4 * radius + 0.05;
  }
}
