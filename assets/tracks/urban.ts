// A figure of eight through a harbour town: three lanes, a flyover, and a toll plaza whose gates
// swing into the lanes.
import { Course, Plan, around, keyed, part } from '../kit/course.ts';
import type { Node } from '../kit/gltf.ts';
import { Random, SIDES, TURN, cycle, range, steps } from '../kit/math.ts';
import type { Vec } from '../kit/math.ts';
import { Mesh, beam, box, drum, loft, patch } from '../kit/mesh.ts';
import {
  LANE_WIDTH,
  across,
  banded,
  chevrons,
  dividers,
  laneOffset,
  rules,
  solid,
  surface,
  visual,
  walls,
} from '../kit/road.ts';
import { ROAD_BED, mound, plinth } from '../kit/terrain.ts';
import { boat, building, lamp } from '../props/city.ts';
import { roundTree } from '../props/nature.ts';
import { INK, WHITE, piers, startGate } from '../props/trackside.ts';

const TEAL = 0x1fa6a0;
const CORAL = 0xee6450;
const YELLOW = 0xf6c445;
const CONCRETE = 0xd5d3cc;
const STREET = 0x7b8190;
const FACADES = [0xe9dcc3, 0xd9805f, 0x8fb7c9, 0xf0c27a, 0xb7574b, 0xf1eee6, 0x7fa99b];
const SIZE = [13, 9] as const;
const GROUND = -ROAD_BED;
const LANES = 3;
const PLAZA_LANE_WIDTH = 0.19;
const BLOCK = 1;
/** The harbour fills the corner of the board beyond these. */
const QUAY = { x: 1.5, z: 2.5 };

const plan = new Plan([
  [-5.5, 3.5, 1.2],
  [-5.5, 0, 1.2],
  [5.5, 0, 1.2],
  [5.5, -3.5, 1.2],
  [0, -3.5, 1.3],
  [0, 3.5, 1.3],
]);
const start = part(plan.straight(0), 0.6);
const plaza = part(plan.straight(2), 0.78);
const flyover = part(plan.straight(5), 0.5);
const height = keyed([
  [part(plan.straight(4), 0.4), 0],
  [flyover - 0.4, 0.36],
  [flyover + 0.3, 0.36],
  [plan.length, 0],
]);
const width = keyed([
  [plaza - 1.6, LANES * LANE_WIDTH],
  [plaza - 0.35, LANES * PLAZA_LANE_WIDTH],
  [plaza + 0.35, LANES * PLAZA_LANE_WIDTH],
  [plaza + 1.75, LANES * LANE_WIDTH],
]);
const course = new Course(plan, height, width);

/** A gate's leaf: a wedge whose point is its hinge, so that it offers a roller no edge to catch on. */
function leaf(): Mesh {
  const outline = (y: number): Vec[] => [
    [0, y, 0],
    [0.012, y, -0.26],
    [0, y, -0.26],
  ];
  return loft([0.002, 0.022, 0.042, 0.062].map(outline), [YELLOW, INK]);
}

function boom(): Mesh {
  const mesh = new Mesh();
  range(5).forEach((i) => mesh.put(box(0.032, 0.014, 0.008, cycle([CORAL, WHITE], i)), 0.032 * i + 0.016, -0.007, 0));
  return mesh;
}

/** Each lane's leaf shoves cars aside and leaves them room to pass, so it can never crush one. Booms clear the cars. */
function gates(): Node[] {
  const [leafMesh, boomMesh] = [leaf(), boom()];
  return range(LANES).flatMap((lane): Node[] => {
    const wall = across(course, plaza, lane / LANES);
    const hinge = course.pose(plaza - 0.25, wall);
    const timing = { role: 'kinematic', period: 2.6, phase: lane / LANES, curve: 'step', friction: 0.1 };
    const swing = 5.5;
    return [
      {
        name: `gate ${lane}`,
        tags: { ...timing, axis: [0, 1, 0], turn: swing },
        mesh: leafMesh,
        pose: { ...hinge, yaw: hinge.yaw - (swing * TURN) / 360 },
      },
      {
        name: `boom ${lane}`,
        tags: { ...timing, axis: [0, 0, 1], turn: 40 },
        mesh: boomMesh,
        pose: { ...course.pose(plaza - 0.3, wall, 0.115), roll: TURN / 9 },
      },
    ];
  });
}

function tollPlaza(): Mesh {
  const span = width(plaza) + 0.2;
  const canopy = new Mesh().put(box(span + 0.16, 0.035, 0.3, TEAL, WHITE), 0, 0.3, -0.3);
  for (const side of SIDES) {
    canopy.put(box(0.11, 0.17, 0.2, WHITE, TEAL), (side * span) / 2, GROUND, -0.3);
    canopy.put(box(0.116, 0.045, 0.15, 0x3d5a80), (side * span) / 2, 0.07, -0.3);
    canopy.put(box(0.025, 0.16, 0.025, CONCRETE), (side * span) / 2, 0.14, -0.3);
  }
  const mesh = new Mesh();
  for (const lane of range(LANES)) {
    const offset = laneOffset(course, plaza, lane, LANES);
    canopy.put(box(0.008, 0.09, 0.016, INK), across(course, plaza, lane / LANES), 0.035, 0.3);
    canopy.put(box(0.05, 0.03, 0.01, 0x5fe08a), offset, 0.27, -0.16);
    mesh.add(chevrons(course, [plaza + 0.1, plaza + 0.25], offset, 0.04, YELLOW));
  }
  return mesh.add(canopy, course.pose(plaza));
}

function park(random: Random, side: number): Mesh {
  const mesh = box(side, 0.018, side, CONCRETE, 0x86bf62);
  for (const i of range(4).filter(() => random.chance(0.75))) {
    const tree = roundTree(random, random.pick([0x4f9d4a, 0x6fb04c, 0xf0a3b8]), 0.09, 0.1);
    mesh.put(tree, ((i % 2) - 0.5) * 0.5 * side, 0, (Math.floor(i / 2) - 0.5) * 0.5 * side);
  }
  return mesh;
}

/** A block is built on if the road leaves room. The skyline rises toward the back, so that it hides little. */
function block(random: Random, x: number, z: number): Mesh {
  const room = 2 * (course.nearest(x, z).gap - 0.14);
  const side = Math.min(0.76, room);
  if (side < 0.3) {
    return new Mesh();
  }
  const storeys = random.between(1.6, 3.6) + 12 * mound(0.8 * (x + 3), z + 3.6, 3.4) * random.between(0.5, 1.1);
  if (side < 0.55 || (storeys < 4 && random.chance(z > 3 ? 1 : 0.25))) {
    return park(random, side);
  }
  const tower = building(random, side - random.between(0.12, 0.22), Math.round(storeys), random.pick(FACADES));
  return box(side, 0.012, side, CONCRETE).put(tower, 0, 0.012, 0);
}

function town(): Mesh {
  const random = new Random(4);
  const mesh = new Mesh();
  for (const z of steps(-4, 4, BLOCK)) {
    for (const x of steps(-6, 6, BLOCK).filter((x) => x < QUAY.x || z < QUAY.z)) {
      mesh.put(block(random, x, z), x, GROUND, z);
      if (x < 6 && course.nearest(x + 0.5, z).gap > 0.4 && Math.abs(x + 0.5 - QUAY.x) > 0.1) {
        [-0.25, 0, 0.25].forEach((dash) => mesh.put(patch(0.014, 0.12, WHITE), x + 0.5, GROUND + 0.002, z + dash));
      }
    }
  }
  return mesh;
}

function land(): Mesh {
  const [right, front, base] = [SIZE[0] / 2, SIZE[1] / 2, -0.3];
  const slab = (x0: number, x1: number, z0: number, z1: number, top: number, side: number, colour: number) =>
    new Mesh().put(box(x1 - x0, top - base, z1 - z0, side, colour), (x0 + x1) / 2, base, (z0 + z1) / 2);
  const mesh = plinth(SIZE, base)
    .add(slab(-right, right, -front, QUAY.z, GROUND, 0x9a948a, STREET))
    .add(slab(-right, QUAY.x, QUAY.z, front, GROUND, 0x9a948a, STREET))
    .add(slab(QUAY.x, right, QUAY.z, front, -0.13, 0x3f9cc4, 0x4fb0d6));
  [CORAL, YELLOW, TEAL].forEach((colour, i) => {
    const x = 2.6 + 1.2 * i;
    mesh
      .put(box(0.16, 0.025, 0.8, 0xb9814c), x, -0.07, QUAY.z + 0.4)
      .put(drum(0.015, 0.12, 5, INK), x, -0.14, QUAY.z + 0.8);
    mesh.add(boat(colour), { at: [x + 0.24, -0.15, QUAY.z + 0.45], yaw: TURN / 2 });
  });
  return mesh;
}

/** A mast on each side of the flyover, with stays to its deck. */
function stays(): Mesh {
  const mesh = new Mesh();
  for (const side of SIDES) {
    const top = course.edge(flyover + 0.5, side, 0.06, 0.75);
    mesh.add(beam(course.edge(flyover + 0.5, side, 0.06, -0.4), top, 0.04, CORAL));
    for (const reach of [-1.3, -0.9, -0.5, 0.5, 0.9, 1.3]) {
      mesh.add(beam(top, course.edge(flyover + 0.5 + reach, side, 0.015, 0.05), 0.005, WHITE));
    }
  }
  return mesh;
}

function streetFurniture(): Mesh {
  const supports = [-3.4, -2.6, -1.8, -0.9, 1.5, 2.3].map((offset) => flyover + offset);
  const mesh = startGate(course, start, TEAL)
    .add(tollPlaza())
    .add(stays())
    .add(piers(course, supports, GROUND, CONCRETE));
  const lit = [around(part(plan.straight(2), 0.2), 3), plan.straight(4), plan.bend(0), plan.bend(3)];
  for (const distance of lit.flatMap(({ from, to }) => steps(from + 0.2, to - 0.2, 0.8))) {
    mesh.add(lamp(), course.beside(distance, 1, 0.03));
  }
  return mesh;
}

export function urban(): Node[] {
  const kerb = banded(course, [TEAL, WHITE]);
  const ferry = { role: 'kinematic', axis: [0, 0, 1] as const, travel: 1.7, period: 30, curve: 'sine' };
  return [
    { name: 'road', tags: { role: 'ground', material: 'asphalt' }, mesh: surface(course, plan.lap, () => 0x3b404d) },
    ...walls(course, { colour: (distance) => (plan.curvature(distance) === 0 ? WHITE : kerb(distance)), skirt: 0.03 }),
    ...dividers(course, LANES, 0x9aa1ae, YELLOW),
    ...rules(course, start),
    ...gates(),
    { name: 'ferry', tags: ferry, mesh: boat(0x2f4f86), pose: { at: [4, -0.15, 4], yaw: TURN / 4 } },
    solid('land', land()),
    solid('town', town()),
    visual('street furniture', streetFurniture()),
  ];
}
