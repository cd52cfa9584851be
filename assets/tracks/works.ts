// A factory yard with all the entities that a track may have: 100, of which 50 break. Its three
// lanes run over conveyors and turntables, under magnets, and through crates and barrels.
import { Course, Plan, around, part } from '../kit/course.ts';
import type { Span } from '../kit/course.ts';
import type { Node, Tags } from '../kit/gltf.ts';
import { Random, SIDES, TURN, cycle, hash, pairs, range, steps } from '../kit/math.ts';
import type { Pose, Vec } from '../kit/math.ts';
import { Mesh, beam, box, drum, lump, patch } from '../kit/mesh.ts';
import { LANE_WIDTH, banded, dividers, laneOffset, rules, solid, surface, visual, walls } from '../kit/road.ts';
import { ROAD_BED, plinth } from '../kit/terrain.ts';
import { lamp } from '../props/city.ts';
import * as factory from '../props/factory.ts';
import { HAZARD, PETROL, RUST, STEEL } from '../props/factory.ts';
import { INK, WHITE, startGate } from '../props/trackside.ts';

const SIZE = [12.4, 8.6] as const;
const GROUND = -ROAD_BED;
const DECK = 0x596273;
const LANES = 3;
const WIDTH = LANES * LANE_WIDTH;
const BELT_LENGTH = 1.3;
const TABLE_RADIUS = 0.34;
/** The road's own pieces stop this far from a turntable's centre, and aprons fill the rest. */
const TABLE_REACH = TABLE_RADIUS + 0.06;

const plan = new Plan([
  [5.2, 3.3, 1.2],
  [5.2, -2.2, 1.2],
  [-0.4, -2.2, 1.3],
  [-2.0, -0.4, 1.3],
  [-5.2, -0.4, 1.2],
  [-5.2, 3.3, 1.2],
]);
const start = plan.straight(0).from + 1.9;
const course = new Course(
  plan,
  () => 0,
  () => WIDTH,
);
const inLane = (distance: number, lane: number) => course.pose(distance, laneOffset(course, distance, lane, LANES));

/** Each lane's belt speed, in m/s along the road. Every lane gets each speed once in a lap. */
const BELT_SPEEDS = [1, 0.5, -0.5];
const BELTS = [part(plan.straight(0), 0.82), part(plan.straight(2), 0.28), part(plan.straight(4), 0.5)];
const TABLES = [part(plan.straight(1), 0.5), part(plan.straight(5), 0.5)];
const MAGNETS = [part(plan.straight(0), 0.5), part(plan.straight(2), 0.72), part(plan.straight(3), 0.5)];

function apron(table: number, end: number): Mesh {
  const mesh = new Mesh();
  const far = (offset: number) => course.point(table + end * TABLE_REACH, offset);
  const rim = (offset: number) => course.point(table + end * Math.sqrt(TABLE_RADIUS ** 2 - offset ** 2), offset);
  for (const [a, b] of pairs(steps((-end * WIDTH) / 2, (end * WIDTH) / 2, WIDTH / 12))) {
    mesh.face([rim(a), rim(b), far(b), far(a)], DECK);
  }
  return mesh;
}

/** The road has a hole for each belt and turntable, which lie flush with it. */
function road(): Node {
  const holes: Span[] = [...BELTS.map((d) => around(d, BELT_LENGTH)), ...TABLES.map((d) => around(d, 2 * TABLE_REACH))];
  const limits = [{ from: 0, to: 0 }, ...holes.toSorted((a, b) => a.from - b.from), around(plan.length, 0)];
  const mesh = new Mesh();
  pairs(limits).forEach(([before, after]) =>
    mesh.add(surface(course, { from: before.to, to: after.from }, () => DECK)),
  );
  TABLES.forEach((table) => SIDES.forEach((end) => mesh.add(apron(table, end))));
  return { name: 'road', tags: { role: 'ground', material: 'asphalt' }, mesh };
}

/** Numbers the nodes of one kind. */
const named = (kind: string, nodes: Omit<Node, 'name'>[]): Node[] =>
  nodes.map((node, i) => ({ name: `${kind} ${i}`, ...node }));

const moving = (curve: string, period: number, more: Tags): Tags => ({ role: 'kinematic', curve, period, ...more });

function conveyors(): Node[] {
  const meshes = [0x5fe08a, HAZARD, RUST].map((arrows) => factory.belt(WIDTH / LANES, BELT_LENGTH, arrows));
  const belts = BELTS.flatMap((distance, set) =>
    range(LANES).map((lane) => {
      const [speed, pose] = [cycle(BELT_SPEEDS, set + lane), inLane(distance, lane)];
      return {
        tags: { role: 'conveyor', speed: Math.abs(speed), material: 'rubber' },
        mesh: cycle(meshes, set + lane),
        pose: { ...pose, yaw: pose.yaw + (speed < 0 ? TURN / 2 : 0) },
      };
    }),
  );
  return named('conveyor', belts);
}

function turntables(): Node[] {
  const mesh = factory.turntable(TABLE_RADIUS);
  const tags = (i: number) =>
    moving('continuous', 5, { axis: [0, cycle(SIDES, i), 0], turn: 360, material: 'asphalt' });
  return named(
    'turntable',
    TABLES.map((distance, i) => ({ tags: tags(i), mesh, pose: course.pose(distance) })),
  );
}

/** They sweep across the lanes, and lift about a sixth of a standard car's weight as it passes under. */
function magnets(): Node[] {
  const mesh = factory.liftingMagnet(0.3);
  const hoists = MAGNETS.map((distance, i) => ({
    tags: moving('sine', 3 + i, { axis: [1, 0, 0], travel: 0.14 }),
    mesh,
    pose: course.pose(distance, 0, 0.08),
    children: [{ name: `magnet ${i}`, tags: { role: 'magnet', strength: 10, range: 0.25 } }],
  }));
  return named('hoist', hoists);
}

/** A car that only nudges one of these breaks it, so none can be held up for long. */
const BREAKABLE = { role: 'decoration', destructible: true, toughness: 0.002 };

function breakables(): Node[] {
  const goods = [
    { tags: { ...BREAKABLE, fragments: 8, material: 'wood', mass: 0.008 }, mesh: factory.crate(0.05) },
    { tags: { ...BREAKABLE, fragments: 6, material: 'plastic', mass: 0.006 }, mesh: factory.barrel(0.022, RUST) },
    { tags: { ...BREAKABLE, fragments: 6, material: 'plastic', mass: 0.006 }, mesh: factory.barrel(0.022, PETROL) },
  ];
  const stretches = [
    start + 1.2,
    plan.straight(1).from + 0.3,
    plan.straight(1).to - 0.4,
    plan.straight(2).to - 0.3,
    plan.straight(4).from + 0.1,
    part(plan.bend(5), 0.5),
  ];
  const inTheWay = stretches.flatMap((distance, i) =>
    range(LANES).map((lane) => inLane(distance + 0.2 * ((lane + i) % LANES), lane)),
  );
  const stacked = range(32).map((i): Pose => {
    const pose = course.beside(
      part(plan.straight(0), 0.36 + 0.15 * Math.floor(i / 8)) + 0.065 * (i % 4),
      -1,
      0.2 + 0.065 * (Math.floor(i / 4) % 2),
      GROUND,
    );
    return { ...pose, yaw: hash(i, 0) };
  });
  return named(
    'goods',
    [...inTheWay, ...stacked].map((pose, i) => ({ ...cycle(goods, i + Math.floor(i / 3)), pose })),
  );
}

const PRESSES = steps(-0.6, 2.9, 0.7).map((x): Vec => [x, 0, 0.9]);
const COGS = steps(0.3, 3.5, 0.64).map((x, i): Pose => ({ at: [x, 0.3 + 0.05 * (i % 2), -0.72] }));

function machines(): Node[] {
  const ram = box(0.2, 0.09, 0.2, RUST).put(drum(0.03, 0.3, 8, 0xdfe2e6), 0, 0.09, 0);
  const rams = PRESSES.map(([x, , z], i) => ({
    tags: moving('step', 2, { axis: [0, 1, 0], travel: 0.07, phase: i / PRESSES.length }),
    mesh: ram,
    pose: { at: [x, 0.2, z] as const },
  }));
  const wheels = [factory.cog(0.33, HAZARD), factory.cog(0.33, RUST)];
  const cogs = COGS.map((pose, i) => ({
    tags: moving('continuous', 8, { axis: [0, 0, cycle(SIDES, i)], turn: 360, phase: 0.05 * (i % 2) }),
    mesh: cycle(wheels, i),
    pose,
  }));
  return [...named('press', rams), ...named('cog', cogs)];
}

function containers(): Node[] {
  const random = new Random(5);
  const meshes = [RUST, PETROL, HAZARD, 0x4f6fa8, 0xdfe2e6].map(factory.container);
  const stacks = [2, 1, 3, 2, 2, 1, 1, 3, 2, 1, 1, 2, 1, 2].flatMap((count, i) =>
    range(count).map((level) => ({
      tags: { role: 'decoration', material: 'steel' },
      mesh: random.pick(meshes),
      pose: { at: [-3.9 + 0.64 * (i % 4), GROUND + 0.22 * level, 0.7 + 0.42 * Math.floor(i / 4)] as const },
    })),
  );
  return named('container', stacks);
}

/** A solid block under drawn paving. */
function yard(): Node[] {
  const block = new Mesh().put(box(SIZE[0], 0.25 + GROUND - 0.004, SIZE[1], 0x7d7a74), 0, -0.25, 0);
  const mesh = plinth(SIZE, -0.25);
  for (const [i, [left, right]] of pairs(steps(-SIZE[0] / 2, SIZE[0] / 2, 0.8)).entries()) {
    for (const [j, [back, front]] of pairs(steps(-SIZE[1] / 2, SIZE[1] / 2, 0.8)).entries()) {
      const slab = patch(
        right - left - 0.015,
        front - back - 0.015,
        cycle([0xb9b5aa, 0xb2aea4, 0xbfbbb0], 3 * hash(i, j)),
      );
      mesh.put(slab, (left + right) / 2, GROUND, (back + front) / 2);
    }
  }
  mesh.put(factory.bayMarking(2.8, 1.8), -2.94, GROUND, 1.33).put(factory.bayMarking(4.4, 0.7), 1.15, GROUND, 0.9);
  return [solid('yard', block), visual('paving', mesh)];
}

function buildings(): Mesh {
  const random = new Random(6);
  const mesh = new Mesh()
    .put(factory.shed(7, 1.2, 0xb8684a), 2.6, 0, -3.5)
    .put(factory.shed(4, 1.5, 0x6f8fa0), -4.4, 0, -2.2);
  [1.9, 1.6, 1.3].forEach((height, i) => {
    const x = -0.1 - 0.55 * i;
    mesh.put(factory.chimney(height), x, 0, -3.7);
    range(3).forEach((puff) =>
      mesh.put(
        lump(random, 0.08 + 0.04 * puff, 0.13 + 0.06 * puff, [WHITE]),
        x + 0.12 * puff ** 1.5,
        height + 0.03 + 0.17 * puff,
        -3.7,
      ),
    );
  });
  steps(-5.3, -2.3, 1).forEach((x, i) => mesh.put(factory.silo(0.4, 1.1, cycle([PETROL, HAZARD], i)), x, 0, -3.7));
  mesh.put(factory.silo(0.55, 0.45, RUST), -2.3, 0, -2.3).put(factory.silo(0.4, 0.4, PETROL), 3.9, 0, 1.9);
  mesh
    .add(beam([-5.3, 1.3, -3.7], [-2.3, 1.3, -3.7], 0.06, RUST))
    .put(box(3.9, 0.42, 0.5, PETROL, STEEL), 1.9, 0, -0.98);
  for (const at of PRESSES) {
    const press = box(0.42, 0.14, 0.3, STEEL).put(box(0.42, 0.13, 0.22, PETROL), 0, 0.5, 0);
    SIDES.forEach((side) => press.put(box(0.05, 0.36, 0.1, INK), 0.17 * side, 0.14, 0));
    mesh.add(press, { at });
  }
  return new Mesh().put(mesh, 0, GROUND, 0);
}

function trackside(): Mesh {
  const mesh = startGate(course, start, RUST);
  MAGNETS.forEach((distance) => mesh.add(factory.gantry(WIDTH + 0.16, 0.36), course.pose(distance)));
  TABLES.forEach((distance) => mesh.add(drum(TABLE_RADIUS + 0.04, 0.02, 24, STEEL), course.pose(distance, 0, GROUND)));
  for (const i of [0, 1, 4, 5]) {
    [0.2, 0.8].forEach((share) => mesh.add(lamp(), course.beside(part(plan.bend(i), share), 1, 0.05)));
  }
  return mesh;
}

export function works(): Node[] {
  const hazard = banded(course, [HAZARD, INK]);
  return [
    road(),
    ...walls(course, {
      colour: (distance) => (plan.curvature(distance) === 0 ? PETROL : hazard(distance)),
      skirt: 0.03,
    }),
    ...dividers(course, LANES, STEEL, WHITE),
    ...rules(course, start),
    ...[conveyors, turntables, magnets, breakables, machines, containers].flatMap((make) => make()),
    ...yard(),
    solid('buildings', buildings()),
    visual('trackside', trackside()),
  ];
}
