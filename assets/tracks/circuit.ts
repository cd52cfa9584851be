// A parkland circuit: four lanes with kerbs, an S-bend and a low hill, round a lake.
import { Course, Plan, around, keyed, part } from '../kit/course.ts';
import type { Node } from '../kit/gltf.ts';
import { Random, SIDES, cycle, ease, noise, range, steps } from '../kit/math.ts';
import { Mesh, box, mix, panel } from '../kit/mesh.ts';
import {
  LANE_WIDTH,
  banded,
  chevrons,
  dividers,
  laneOffset,
  line,
  rules,
  surface,
  visual,
  walls,
} from '../kit/road.ts';
import { ROAD_BED, Terrain, mound } from '../kit/terrain.ts';
import { bush, pine, rock, roundTree } from '../props/nature.ts';
import { INK, WHITE, flags, grandstand, house, startGate, tent } from '../props/trackside.ts';

const RED = 0xe2483d;
const BLUE = 0x3f8fd2;
const GOLD = 0xf6c445;
const GREEN = 0x37b08a;
const GRASS = [0x7dbb5a, 0x86c25e, 0x92c965];
const LEAVES = [0x4f9d4a, 0x66ad48, 0x3f8c4c, 0x8dbb45, 0xe0a53a];
const SAND = 0xe6d3a0;
const LANES = 4;
const WIDTH = LANES * LANE_WIDTH;
const WATER_LEVEL = -0.11;

const plan = new Plan([
  [5.2, 2.7, 1.7],
  [5.2, -3.0, 1.6],
  [1.7, -3.0, 2.0],
  [-0.7, -0.9, 2.2],
  [-5.2, -2.2, 1.6],
  [-5.2, 2.7, 1.7],
]);
const start = part(plan.straight(0), 0.5);
const height = keyed([
  [plan.bend(0).from, 0],
  [plan.bend(1).to, 0.26],
  [plan.bend(4).from, 0],
]);
const course = new Course(plan, height, () => WIDTH);

function makeTerrain(): Terrain {
  const lake = (x: number, z: number) => mound(x - 2.7, z + 0.2, 1.9) + 0.7 * mound(x - 1.3, z - 0.5, 1.2);
  const hills = (x: number, z: number) => 0.75 * mound(x + 1.6, z + 4, 2.5) + 0.5 * mound(x - 6.4, z + 4, 2.4);
  return new Terrain(course, {
    size: [13.2, 8.6],
    base: -0.45,
    bank: 0.8,
    soil: 0x8a6644,
    water: { level: WATER_LEVEL, colour: 0x58b7dd },
    height: (x, z) => 0.02 + 0.05 * noise(0.8 * x, 0.8 * z) + hills(x, z) - 0.36 * lake(x, z),
    colour: ({ at: [x, y, z] }) =>
      mix(SAND, cycle(GRASS, 1.5 + 1.45 * noise(0.9 * x + 7, 0.9 * z)), ease(WATER_LEVEL, WATER_LEVEL + 0.08, y)),
  });
}

function paint(): Mesh {
  const mesh = new Mesh();
  for (const side of SIDES) {
    for (const i of range(6)) {
      const offset = (inset: number) => () => side * (WIDTH / 2 - inset);
      mesh.add(line(course, plan.bend(i), offset(0.016), 0.032, banded(course, [WHITE, RED], 1)));
      mesh.add(line(course, plan.straight(i), offset(0.014), 0.008, () => WHITE));
    }
  }
  [RED, GOLD, BLUE, GREEN].forEach((colour, lane) => {
    mesh.add(
      chevrons(course, steps(start + 0.4, start + 0.7, 0.15), laneOffset(course, start, lane, LANES), 0.04, colour),
    );
  });
  return mesh;
}

/** A row of garages that open toward +Z, with a control tower at one end. */
function pits(): Mesh {
  const mesh = box(2.2, 0.17, 0.36, WHITE, 0xc9ced6).put(box(2.7, 0.012, 0.9, 0xa7adb8), 0.1, -0.004, 0.14);
  for (const i of range(8)) {
    const x = 0.265 * (i - 3.5);
    mesh.put(panel(0.2, 0.11, INK), x, 0.008, 0.183);
    mesh.put(box(0.23, 0.012, 0.1, cycle([RED, BLUE, GOLD, GREEN], i)), x, 0.128, 0.22);
  }
  mesh.put(box(0.2, 0.4, 0.2, WHITE), 1.25, 0, 0).put(box(0.29, 0.08, 0.29, 0x4a7fa8), 1.25, 0.4, 0);
  return mesh.put(box(0.35, 0.025, 0.35, RED), 1.25, 0.48, 0);
}

function scenery(terrain: Terrain): Mesh {
  const random = new Random(1);
  const mesh = startGate(course, start, RED).add(pits(), course.beside(start - 0.9, -1, 0.68, -0.012));
  for (const distance of steps(start - 2.1, start + 0.4, 0.4)) {
    terrain.reserve(course.beside(distance, -1, 0.6), 0.55);
  }
  for (const distance of [start - 1.2, start + 1.2]) {
    mesh.add(grandstand(random, 1.7, BLUE), course.beside(distance, 1, 0.42, -ROAD_BED));
    steps(-0.7, 0.7, 0.35).forEach((ahead) => terrain.reserve(course.beside(distance + ahead, 1, 0.5), 0.45));
  }
  mesh.add(flags(course, plan.bend(0), 1, [RED, GOLD, BLUE])).add(flags(course, plan.bend(4), 1, [BLUE, WHITE]));
  mesh.add(flags(course, around(part(plan.bend(3), 0.5), 1.6), -1, [GOLD, RED]));
  [RED, GOLD, BLUE, RED].forEach((colour, i) => {
    mesh.add(tent(colour), terrain.claim(-3.9 + 0.42 * i, 0.3 + 0.12 * (i % 2), 0.3, 0.2 * i));
  });
  return mesh
    .add(house(WHITE, RED, 0x4a7fa8), terrain.claim(3.6, 1.55, 0.45, 2.6))
    .add(
      terrain.scatter(
        random,
        70,
        0.11,
        () => pine(random.pick([0x2f7a4d, 0x3a8a55])),
        ([, y]) => y > 0.14,
      ),
    )
    .add(terrain.scatter(random, 110, 0.12, () => roundTree(random, random.pick(LEAVES)), isWood))
    .add(terrain.scatter(random, 60, 0.06, () => bush(random, 0.055, random.pick(LEAVES))))
    .add(terrain.scatter(random, 24, 0.06, () => rock(random, 0.06, 0xa9adb3)));
}

const isWood = ([x, , z]: readonly number[]): boolean => noise(0.55 * x + 3, 0.55 * z + 11) > 0.05;

export function circuit(): Node[] {
  const terrain = makeTerrain();
  const kerb = banded(course, [RED, WHITE]);
  const boards = banded(course, [WHITE, BLUE], 6);
  return [
    { name: 'road', tags: { role: 'ground', material: 'asphalt' }, mesh: surface(course, plan.lap, () => 0x4c515e) },
    ...walls(course, { colour: (distance) => (plan.curvature(distance) === 0 ? boards : kerb)(distance) }),
    ...dividers(course, LANES, 0x9aa1ae, WHITE),
    ...rules(course, start),
    visual('paint', paint()),
    ...terrain.nodes(),
    visual('scenery', scenery(terrain)),
  ];
}
