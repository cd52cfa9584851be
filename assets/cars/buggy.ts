// An example of a car as tagged glTF, with every role: tyres and rollers of twelve sides, which
// become cylinders; hubs and a motor, which become mass; and a blade of three arms, which keeps them.
import type { Node } from '../kit/gltf.ts';
import { SIDES, TURN, range } from '../kit/math.ts';
import type { Vec } from '../kit/math.ts';
import { Mesh, box, drum, loft, rectangle } from '../kit/mesh.ts';
import { INK, WHITE } from '../props/trackside.ts';

const GREEN = 0x37b08a;
const STEEL = 0xb8c0cc;

/** Centred on the origin, with its axis along X. */
const disc = (radius: number, width: number, colour: number): Mesh =>
  new Mesh().add(drum(radius, width, 12, colour), { at: [width / 2, 0, 0], roll: TURN / 4 });

/** One node at each corner of the car. */
function corners(name: string, [x, y, z]: Vec, node: Omit<Node, 'name'>): Node[] {
  return SIDES.flatMap((end) =>
    SIDES.map((side) => ({
      ...node,
      name: `${name} ${end < 0 ? 'front' : 'rear'} ${side < 0 ? 'left' : 'right'}`,
      pose: { at: [side * x, y, end * z] },
    })),
  );
}

function blade(): Node {
  const mesh = new Mesh();
  const arm = new Mesh().put(box(0.006, 0.001, 0.028, STEEL), 0, 0, -0.012);
  range(3).forEach((i) => mesh.add(arm, { yaw: (i * TURN) / 3 }));
  return { name: 'blade', tags: { role: 'blade', material: 'steel' }, mesh, pose: { at: [0, 0.008, -0.075] } };
}

export function buggy(): Node[] {
  const body = loft(
    [rectangle(0.044, -0.009, 0.14), rectangle(0.044, 0.005, 0.14), rectangle(0.026, 0.016, 0.05)],
    [GREEN],
  );
  const hub = { name: 'hub', tags: { mass: 0.001 }, mesh: disc(0.008, 0.009, WHITE) };
  const wheel = { tags: { role: 'wheel', mass: 0.002 }, mesh: disc(0.013, 0.009, INK), children: [hub] };
  const roller = { tags: { role: 'roller', mass: 0.001 }, mesh: drum(0.0065, 0.004, 12, STEEL) };
  const barrel = new Mesh().put(box(0.008, 0.008, 0.04, INK), 0, -0.004, 0.02);
  const children: Node[] = [
    { name: 'motor', tags: { material: 'steel' }, mesh: box(0.02, 0.01, 0.01, STEEL), pose: { at: [0, -0.006, 0] } },
    ...corners('wheel', [0.03, 0, 0.04], wheel),
    ...corners('roller', [0.046, 0.002, 0.068], roller),
    blade(),
    { name: 'gun', tags: { role: 'launcher', mass: 0.008 }, mesh: barrel, pose: { at: [0, 0.02, -0.03] } },
  ];
  return [{ name: 'buggy', tags: { role: 'chassis', mass: 0.1, colour: '#37b08a' }, mesh: body, children }];
}
