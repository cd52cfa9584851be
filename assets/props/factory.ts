// Plant and goods for a factory yard.
import { SIDES, TURN, cycle, pairs, range, steps } from '../kit/math.ts';
import type { Vec } from '../kit/math.ts';
import { Mesh, beam, box, darker, drum, lathe, loft, panel, patch, rectangle, ring } from '../kit/mesh.ts';
import type { Colour } from '../kit/mesh.ts';
import { INK, WHITE } from './trackside.ts';

export const HAZARD = 0xf5b92e;
export const RUST = 0xc8553a;
export const STEEL = 0x8e9aab;
export const PETROL = 0x2f7f8f;

export function crate(side: number): Mesh {
  const levels = [0, 0.18, 0.82, 1].map((share) => rectangle(side, share * side, side));
  return loft(levels, [0xa87438, 0xdcab66], 0xe6bc7c);
}

export function barrel(radius: number, colour: Colour): Mesh {
  const profile = [0, 1, 1.6, 2.6].map((y) => [radius, y * radius] as const);
  return lathe(profile, 8, [colour, WHITE], darker(colour, 0.25));
}

/** A slab whose top is level with its origin, with arrows toward -Z. */
export function belt(width: number, length: number, arrows: Colour): Mesh {
  const mesh = new Mesh().put(box(width, 0.018, length, INK), 0, -0.02, 0);
  for (const [far, near] of pairs(steps(-length / 2, length / 2, 0.13))) {
    const [left, right, tip]: Vec[] = [
      [-width / 2, 0, near],
      [width / 2, 0, near],
      [0, 0, (far + near) / 2],
    ];
    const [farLeft, farRight]: Vec[] = [
      [-width / 2, 0, far],
      [width / 2, 0, far],
    ];
    mesh.face([left, right, tip], arrows).face([tip, right, farRight], INK);
    mesh.face([tip, farRight, farLeft], INK).face([tip, farLeft, left], INK);
  }
  return mesh;
}

/** A disc whose top is level with its origin. */
export function turntable(radius: number): Mesh {
  const rim = ring(radius, 0, 48);
  const mesh = new Mesh();
  rim.forEach((point, i) => {
    const next = cycle(rim, i + 1);
    mesh.face([[0, 0, 0], point, next], cycle([HAZARD, INK], i / 4));
    mesh.face([[0, -0.03, 0], next, point], STEEL);
  });
  return mesh;
}

/** An electromagnet whose face is at its origin, on a rod. */
export const liftingMagnet = (rod: number): Mesh =>
  lathe(
    [
      [0.05, 0],
      [0.05, 0.012],
      [0.05, 0.035],
      [0.008, 0.05],
      [0.008, rod],
    ],
    10,
    [WHITE, RUST, RUST, INK],
  );

/** A frame over a road that runs along Z. */
export function gantry(span: number, height: number): Mesh {
  const mesh = new Mesh().put(box(span + 0.12, 0.05, 0.07, HAZARD), 0, height, 0);
  for (const side of SIDES) {
    for (const end of SIDES) {
      mesh.add(beam([(side * span) / 2, -0.04, 0.13 * end], [(side * span) / 2, height, 0], 0.028, HAZARD));
    }
  }
  return mesh;
}

/** It turns about Z. */
export function cog(radius: number, colour: Colour): Mesh {
  const flat = drum(0.8 * radius, 0.04, 10, colour).put(drum(0.25 * radius, 0.055, 6, INK), 0, 0, 0);
  range(5).forEach((i) => flat.add(box(2 * radius, 0.036, 0.3 * radius, colour), { yaw: (i * TURN) / 10 }));
  return new Mesh().add(flat, { pitch: TURN / 4 });
}

/** A shed with a saw-tooth roof, and doors toward +Z. */
export function shed(bays: number, depth: number, wall: Colour): Mesh {
  const [bay, eaves] = [0.55, 0.5];
  const mesh = box(bays * bay, eaves, depth, wall).put(box(bays * bay + 0.01, 0.06, depth + 0.01, STEEL), 0, 0, 0);
  for (const i of range(bays)) {
    const x = bay * (i - (bays - 1) / 2);
    const tooth = (z: number): Vec[] => [
      [x - bay / 2, eaves, z],
      [x + bay / 2, eaves, z],
      [x + bay / 2, eaves + 0.22, z],
    ];
    const [front, back] = [tooth(depth / 2), tooth(-depth / 2)];
    mesh.face(front, wall).face(back.toReversed(), wall);
    mesh.face([front[0], front[2], back[2], back[0]], 0x566072).face([front[1], back[1], back[2], front[2]], 0xa9d8e6);
    mesh.put(panel(0.3, 0.24, i % 2 ? INK : PETROL), x, 0, depth / 2 + 0.008);
    [-0.13, 0, 0.13].forEach((pane) => mesh.put(panel(0.1, 0.1, 0xffdf8a), x + pane, 0.33, depth / 2 + 0.004));
  }
  return mesh;
}

export function chimney(height: number): Mesh {
  const profile = [0, 0.62, 0.72, 0.82, 0.92, 1].map((share) => [0.16 - 0.07 * share, share * height] as const);
  return lathe(profile, 10, [RUST, WHITE], INK);
}

export const silo = (radius: number, height: number, band: Colour): Mesh =>
  lathe(
    [
      [radius, 0],
      [radius, 0.62 * height],
      [radius, 0.78 * height],
      [radius, height],
      [0.15 * radius, height + 0.4 * radius],
    ],
    14,
    [0xdfe2e6, band, 0xdfe2e6, STEEL],
  );

/** It lies along X. */
export function container(colour: Colour): Mesh {
  const mesh = box(0.56, 0.22, 0.23, colour);
  steps(-0.22, 0.22, 0.11).forEach((x) => mesh.put(box(0.03, 0.2, 0.238, darker(colour, 0.18)), x, 0.01, 0));
  return mesh;
}

/** A painted outline on the ground. */
export function bayMarking(width: number, depth: number): Mesh {
  const mesh = new Mesh();
  for (const side of SIDES) {
    mesh
      .put(patch(width, 0.02, HAZARD), 0, 0.002, (side * depth) / 2)
      .put(patch(0.02, depth, HAZARD), (side * width) / 2, 0.002, 0);
  }
  return mesh;
}
