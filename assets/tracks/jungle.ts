// A rough trail along the cliffs of a river gorge, which it crosses twice on plank bridges.
import { Course, Plan, around, keyed, part, within } from '../kit/course.ts';
import type { Span } from '../kit/course.ts';
import type { Node } from '../kit/gltf.ts';
import { Random, SIDES, add, cycle, ease, hash, noise, pairs, range, steps } from '../kit/math.ts';
import type { Vec } from '../kit/math.ts';
import { Mesh, beam, box, drum, loft, lump, mix, panel, rectangle } from '../kit/mesh.ts';
import { OPEN_ROAD, banded, rules, surface, visual, walls } from '../kit/road.ts';
import { Terrain, mound } from '../kit/terrain.ts';
import { fronds, palm, rock, roundTree } from '../props/nature.ts';
import { INK, startGate } from '../props/trackside.ts';

const EARTH = 0xb98a52;
const MUD = 0x6f4a2c;
const PLANKS = [0xd0a064, 0xb98850];
const LOG = 0x7a5638;
const ROPE = 0xe8d7a6;
const RUIN = 0xb9b494;
const MOSS = 0x7c9a58;
const WATER = 0x35b5ad;
const LEAVES = [0x1f7a45, 0x2f9448, 0x4aa83f, 0x1c6b4c];
const WIDTH = OPEN_ROAD;
const CELL = 0.025;
const WATER_LEVEL = -0.12;

const plan = new Plan([
  [2.0, 2.9, 2.2],
  [5.4, 1.7, 1.5],
  [4.8, -2.9, 1.6],
  [1.9, -1.9, 2.2],
  [-1.9, -1.9, 2.2],
  [-4.9, -3.0, 1.5],
  [-5.3, 2.9, 1.7],
]);
const start = plan.straight(0).from + 1.5;

const riverX = (z: number): number => 0.15 + 0.5 * Math.sin(0.8 * z + 1.4) * ease(-2.2, -0.5, z) * ease(3, 1.6, z);
const BRIDGES = [around(plan.straight(0).to - 1.5, 2), around(part(plan.straight(4), 0.46), 2)];
const WALLOW = around(part(plan.straight(6), 0.5), 1.4);

const slopes = keyed([
  [plan.bend(0).from, 0.4],
  [plan.bend(1).to, 0.28],
  [plan.bend(3).from, 0.68],
  [plan.bend(4).to, 0.68],
  [part(WALLOW, 0.5), 0.25],
  [plan.length, 0.4],
]);
const sag = (d: number) => Math.max(...BRIDGES.map((span) => 0.035 * mound(d - part(span, 0.5), 0, 1)));
const course = new Course(
  plan,
  (d) => slopes(d) - sag(d),
  () => WIDTH,
);

/** Swells that rock a car, and a grain that stays well under its 4 mm of ground clearance. */
const bumps = ([x, , z]: Vec): number => 0.006 * noise(x / 0.33, z / 0.33) + 0.0011 * noise(x / 0.08, z / 0.08);

/** A close grid whose bumps die away toward both ends, where it meets its neighbours flush. */
function trail(span: Span): Mesh {
  const rows = steps(span.from, span.to, CELL).map((distance) =>
    steps(-WIDTH / 2, WIDTH / 2, CELL).map((offset) => {
      const point = course.point(distance, offset);
      return add(point, [0, bumps(point) * ease(0, 0.3, Math.min(distance - span.from, span.to - distance)), 0]);
    }),
  );
  const base = span === WALLOW ? MUD : EARTH;
  const colour = ([x, , z]: Vec) => mix(base, MUD, 0.25 + 0.25 * noise(x / 0.11, z / 0.11));
  const mesh = new Mesh();
  for (const [near, far] of pairs(rows)) {
    range(near.length - 1).forEach((i) => mesh.face([near[i], near[i + 1], far[i + 1], far[i]], colour));
  }
  return mesh;
}

function road(): Node[] {
  const ground = (name: string, tags: Node['tags'], mesh: Mesh) => ({ name, tags: { role: 'ground', ...tags }, mesh });
  const earth = (name: string, from: number, to: number) => ground(name, { friction: 0.7 }, trail({ from, to }));
  const deck = (span: Span) => surface(course, span, (distance) => cycle(PLANKS, (distance - span.from) / 0.08));
  const clearing = { from: 0, to: BRIDGES[0].from };
  return [
    ground(
      'clearing',
      { friction: 0.7 },
      surface(course, clearing, () => mix(EARTH, MUD, 0.25)),
    ),
    ...BRIDGES.map((span, i) => ground(`bridge ${i}`, { material: 'wood' }, deck(span))),
    earth('east trail', BRIDGES[0].to, BRIDGES[1].from),
    earth('west trail', BRIDGES[1].to, WALLOW.from),
    ground('wallow', { material: 'mud' }, trail(WALLOW)),
    earth('home trail', WALLOW.to, plan.length),
  ];
}

/** Posts at both ends, and ropes that hang between them. */
function rigging(span: Span): Mesh {
  const mesh = new Mesh();
  for (const side of SIDES) {
    const distances = steps(span.from, span.to, 0.17);
    const rope = distances.map((d) => course.edge(d, side, 0.035, 0.1 + 0.2 * (d - part(span, 0.5)) ** 2));
    pairs(rope).forEach(([a, b]) => mesh.add(beam(a, b, 0.008, ROPE)));
    distances.forEach((d, i) => mesh.add(beam(course.edge(d, side, 0.025), rope[i], 0.004, ROPE)));
    for (const end of [span.from, span.to]) {
      mesh.add(drum(0.022, 0.55, 6, LOG, ROPE), { at: course.edge(end, side, 0.045, -0.2) });
    }
  }
  return mesh;
}

const CLIFF_Z = -3.35;
const CLIFF_TOP = 1.35;

function makeTerrain(): Terrain {
  const height = (x: number, z: number) => {
    const ragged = 0.16 * noise(1.7 * x, 1.7 * z);
    const floor =
      0.47 - 0.05 * z + 0.09 * noise(0.9 * x, 0.9 * z) + 0.45 * ease(1.1, 0.8, Math.hypot(x - 3.1, z + 0.3) + ragged);
    const fromRiver = Math.abs(x - riverX(z));
    const gorge = ease(0.85, 0.42, fromRiver + ragged - 0.55 * mound(0, z - 0.5, 1.6));
    const cliff = ease(CLIFF_Z + 0.1, CLIFF_Z - 0.2, z + ease(0.4, 1, fromRiver) * (ragged + 0.035 * x * x - 0.45));
    const low = floor + (WATER_LEVEL - 0.12 - floor) * gorge;
    return low + (CLIFF_TOP - 0.04 + 0.2 * ease(0.25, 0.7, fromRiver) - low) * cliff;
  };
  return new Terrain(course, {
    size: [13, 8.8],
    base: -0.45,
    bank: 0.35,
    soil: 0x5e4530,
    bridges: BRIDGES,
    water: { level: WATER_LEVEL, colour: WATER },
    height,
    colour: ({ at: [x, y, z], slope }) =>
      slope > 0.62 ? cycle([0x9a8468, 0x86735c], y / 0.2) : cycle([0x3f8f42, 0x4d9c43], 1 + noise(x, z)),
  });
}

function waterfall(random: Random): Mesh {
  const mesh = new Mesh();
  const path = [
    [-4.4, CLIFF_TOP],
    [CLIFF_Z - 0.1, CLIFF_TOP],
    [CLIFF_Z + 0.15, CLIFF_TOP - 0.25],
    [CLIFF_Z + 0.4, WATER_LEVEL],
  ];
  pairs(steps(-0.25, 0.55, 0.1)).forEach(([left, right], i) => {
    pairs(path).forEach(([[z0, y0], [z1, y1]], fall) => {
      const colour = fall === 0 ? WATER : mix(WATER, 0xffffff, 0.45 + 0.45 * hash(i, fall));
      mesh.face(
        [
          [left, y0, z0],
          [left, y1, z1],
          [right, y1, z1],
          [right, y0, z0],
        ],
        colour,
      );
    });
    mesh.put(
      lump(random, random.between(0.08, 0.13), 0.14, [0xf2fbfa]),
      left + 0.05,
      WATER_LEVEL - 0.03,
      CLIFF_Z + 0.45,
    );
  });
  return mesh;
}

/** A stepped pyramid, with its stair on +Z. */
function temple(): Mesh {
  const mesh = new Mesh().put(box(1.5, 0.2, 1.5, RUIN, MOSS), 0, -0.2, 0);
  for (const i of range(5)) {
    const side = 1.3 - 0.2 * i;
    mesh.put(loft([rectangle(side, 0, side), rectangle(side - 0.06, 0.13, side - 0.06)], [RUIN], MOSS), 0, 0.13 * i, 0);
  }
  for (const i of range(13)) {
    mesh.put(box(0.24, 0.05, 0.3, 0xd3cdaa), 0, 0.05 * i, 0.6 - 0.038 * i);
  }
  mesh.put(box(0.3, 0.18, 0.26, RUIN), 0, 0.65, 0).put(panel(0.1, 0.13, INK), 0, 0.65, 0.133);
  return mesh.put(box(0.36, 0.04, 0.32, 0xe0a83a), 0, 0.83, 0);
}

function scenery(terrain: Terrain): Node[] {
  const random = new Random(3);
  const built = startGate(course, start, 0xc9532f)
    .add(temple(), terrain.claim(-3, 0.2, 0.95, 0.45))
    .add(waterfall(random));
  BRIDGES.forEach((span) => built.add(rigging(span)));
  steps(-4.3, -3.5, 0.2).forEach((z) => terrain.claim(0.15, z, 0.45));
  const leaves = () => random.pick(LEAVES);
  // A camera that follows a car needs the air above the trail to be clear.
  const isBack = ([x, , z]: Vec) => course.nearest(x, z).gap > 0.45;
  const plants = terrain
    .scatter(random, 125, 0.14, () => roundTree(random, random.chance(0.05) ? 0xe8743a : leaves(), 0.2, 0.21), isBack)
    .add(terrain.scatter(random, 90, 0.1, () => palm(random, leaves()), isBack))
    .add(terrain.scatter(random, 130, 0.07, () => fronds(5, 0.16, 0.1, random.pick([0x7cc043, 0x2f9448]))))
    .add(terrain.scatter(random, 16, 0.08, () => rock(random, 0.09, 0x8d8a78, MOSS)));
  return [visual('buildings', built), visual('plants', plants)];
}

export function jungle(): Node[] {
  const terrain = makeTerrain();
  const stones = banded(course, [RUIN, MOSS, 0xa09c80], 3);
  return [
    ...road(),
    ...walls(course, { colour: (d) => (BRIDGES.some((span) => within(span, d)) ? LOG : stones(d)), skirt: 0.035 }),
    ...rules(course, start),
    ...terrain.nodes(),
    ...scenery(terrain),
  ];
}
