// Plants and stones. Each reaches a little below its origin, so that it can stand on a slope.
import { TURN, place, range } from '../kit/math.ts';
import type { Random, Vec } from '../kit/math.ts';
import { Mesh, beam, darker, drum, lathe, lump, mix } from '../kit/mesh.ts';
import type { Colour } from '../kit/mesh.ts';

const BARK = 0x7a5638;

const trunk = (height: number, radius = 0.014): Mesh =>
  new Mesh().put(drum(radius, height + 0.05, 3, BARK), 0, -0.05, 0);

/** With `tips`, the upper part of each tier has that colour. */
export function pine(leaves: Colour, tips?: Colour): Mesh {
  const tree = trunk(0.08);
  for (const tier of range(3)) {
    const [radius, y] = [0.125 - 0.03 * tier, 0.06 + 0.1 * tier];
    const middle = tips === undefined ? [] : [[0.72 * radius, y + 0.05] as const];
    tree.add(lathe([[radius, y], ...middle, [0, y + 0.19]], 5, [leaves, tips ?? leaves]), { yaw: tier });
  }
  return tree;
}

export function bush(random: Random, radius: number, leaves: Colour): Mesh {
  return new Mesh().put(lump(random, radius, 1.5 * radius, [leaves]), 0, -0.3 * radius, 0);
}

export function roundTree(random: Random, leaves: Colour, height = 0.13, radius = 0.13): Mesh {
  return trunk(height + 0.03).put(lump(random, radius, 1.75 * radius, [leaves]), 0, height, 0);
}

export function rock(random: Random, radius: number, stone: Colour, cap = stone): Mesh {
  return new Mesh().put(lump(random, radius, 1.2 * radius, [stone, stone, cap]), 0, -0.35 * radius, 0);
}

/** Leaves that arch out from the origin and droop by `droop`. */
export function fronds(count: number, length: number, droop: number, leaves: Colour): Mesh {
  const mesh = new Mesh();
  for (const i of range(count)) {
    const at = (x: number, y: number, z: number): Vec => place({ yaw: (TURN * i) / count, scale: length }, [x, y, z]);
    const [left, right] = [at(-0.19, 0.26, -0.5), at(0.19, 0.26, -0.5)];
    const colour = i % 2 ? mix(leaves, 0xd8e860, 0.15) : darker(leaves, 0.05);
    mesh.face([at(0, 0, 0), right, left], colour).face([left, right, at(0, 0.26 - droop, -1)], colour);
  }
  return mesh;
}

export function palm(random: Random, leaves: Colour): Mesh {
  const height = random.between(0.36, 0.56);
  const top: Vec = [0.09, height, 0];
  const knee: Vec = [0.02, height / 2, 0];
  return beam([0, -0.05, 0], knee, 0.022, 0x9a7448)
    .add(beam(knee, top, 0.017, 0x9a7448))
    .add(fronds(7, 0.23, 0.5, leaves), { at: top });
}
