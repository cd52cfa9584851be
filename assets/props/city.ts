// Streets and what stands on them.
import { SIDES, TURN, range, steps } from '../kit/math.ts';
import type { Random } from '../kit/math.ts';
import { Mesh, beam, box, cone, darker, drum, mix, panel } from '../kit/mesh.ts';
import type { Colour } from '../kit/mesh.ts';
import { INK, WHITE } from './trackside.ts';

const STOREY = 0.13;
const GLASS = 0x3d5a80;
const LAMPLIGHT = 0xffdf8a;

/** One side of a building, facing +Z: a ribbon of glass on each storey, or piers between single windows. */
function facade(random: Random, width: number, storeys: number, wall: Colour, piers: boolean): Mesh {
  const mesh = new Mesh();
  const bays = steps(0.04 - width / 2, width / 2 - 0.04, 0.12);
  const bay = bays[1] - bays[0];
  for (const storey of range(storeys)) {
    const y = STOREY * storey + 0.035;
    mesh.put(panel(width - 0.08, 0.07, GLASS), 0, y, 0.002);
    if (random.chance(0.55)) {
      mesh.put(panel(bay, 0.07, LAMPLIGHT), random.pick(bays.slice(1)) - bay / 2, y, 0.004);
    }
  }
  for (const x of piers ? bays : []) {
    mesh.put(panel(0.045, STOREY * storeys, wall), x, 0, 0.006);
  }
  return mesh;
}

function storeyed(random: Random, side: number, storeys: number, wall: Colour, piers: boolean): Mesh {
  const height = STOREY * storeys;
  const mesh = box(side, height, side, wall).put(
    box(side + 0.03, 0.025, side + 0.03, mix(wall, WHITE, 0.6), darker(wall, 0.3)),
    0,
    height,
    0,
  );
  for (const i of range(4)) {
    mesh.add(new Mesh().put(facade(random, side, storeys, wall, piers), 0, 0, side / 2), { yaw: (i * TURN) / 4 });
  }
  return mesh;
}

/** Tall ones step back toward the top and carry a mast; low ones carry a water tank or a plant room. */
export function building(random: Random, side: number, storeys: number, wall: Colour): Mesh {
  const piers = random.chance(0.6);
  const upper = storeys >= 9 ? 3 : 0;
  const mesh = storeyed(random, side, storeys - upper, wall, piers);
  const roof = STOREY * (storeys - upper) + 0.025;
  if (upper > 0) {
    mesh.put(storeyed(random, 0.65 * side, upper, wall, piers), 0, roof, 0);
    return mesh.put(cone(0.015, 0.35, 4, WHITE), 0, roof + STOREY * upper, 0);
  }
  const tank = drum(0.055, 0.1, 7, 0x9a7448).put(cone(0.065, 0.04, 7, INK), 0, 0.1, 0);
  const fitting = random.chance(0.4) ? tank : box(0.16, 0.06, 0.11, 0xc9ced6);
  return mesh.put(fitting, 0.2 * side * random.pick(SIDES), roof, 0.2 * side * random.pick(SIDES));
}

/** Its arm reaches toward +Z. */
export const lamp = (): Mesh =>
  new Mesh()
    .put(drum(0.006, 0.32, 3, INK), 0, -0.05, 0)
    .add(beam([0, 0.265, 0], [0, 0.28, 0.07], 0.007, INK))
    .put(box(0.022, 0.01, 0.045, LAMPLIGHT), 0, 0.274, 0.085);

/** It lies along Z. */
export function boat(hull: Colour): Mesh {
  const mesh = box(0.2, 0.07, 0.5, hull, WHITE).add(box(0.141, 0.069, 0.141, hull, WHITE), {
    at: [0, 0, -0.25],
    yaw: TURN / 8,
  });
  mesh.put(box(0.13, 0.05, 0.22, GLASS), 0, 0.07, 0.04).put(box(0.16, 0.012, 0.26, WHITE), 0, 0.12, 0.04);
  return mesh.put(drum(0.02, 0.06, 6, hull, INK), 0, 0.13, 0.08);
}
