import type { BodyOptions, Chicane, ColliderOptions, Options, Settings, World } from 'chicane';
import { Box3, DoubleSide, Group, Mesh, MeshStandardMaterial, Vector3 } from 'three';

import { castShadows, shapeGeometry } from '../scene/geometry';
import { coreSpheres } from '../scene/overlays';
import { type Experiment, Log, type Run } from './run';

const BLADE_COLOUR = '#ff5236';
const GLASS = { color: '#4aa3ff', transparent: true, opacity: 0.42, depthWrite: false };
const ZERO = { x: 0, y: 0, z: 0 };

interface Thing {
  body: BodyOptions;
  collider: ColliderOptions;
  look: ConstructorParameters<typeof MeshStandardMaterial>[0];
}

interface Shot {
  frames: number;
  /** Each is one body with one collider. The first is the blade. */
  things: Thing[];
  /** The x of the face that the blade must not pass. */
  barrier(world: World): number;
}

/** How far the foremost corner of a box is along x. */
function reach(world: World, { collider: { shape } }: Thing): number {
  const { position, rotation } = world.getBody(0);
  const along = new Vector3(1, 0, 0).applyQuaternion({ ...rotation, w: -rotation.w });
  const { x, y, z } = shape.type === 'box' ? shape.half : ZERO;
  return position.x + Math.abs(along.x) * x + Math.abs(along.y) * y + Math.abs(along.z) * z;
}

function shoot(chicane: Chicane, settings: Options<Settings>, shot: Shot): Run {
  using builder = chicane.createBuilder(settings);
  for (const { body, collider } of shot.things) {
    builder.addCollider(builder.addBody(body), collider);
  }
  using model = builder.build();
  using world = model.createWorld();

  const opacities = new Float64Array(model.bodyCount).fill(1);
  const log = new Log(shot.frames, world.step.bind(world), () => ({
    still: { frame: world.frame, poses: world.readPoses(), opacities },
    sample: Math.max(1000 * (reach(world, shot.things[0]) - shot.barrier(world)), 0),
  }));
  const deepest = Math.max(...log.samples);

  const colliders = model.getColliders();
  const bodies = colliders.map((collider, i) => {
    const mesh = new Mesh(shapeGeometry(collider), new MeshStandardMaterial({ side: DoubleSide, ...shot.things[i].look }));
    return new Group().add(mesh.material.transparent ? mesh : castShadows(mesh));
  });
  bodies[0].add(coreSpheres([colliders[0]]));
  const target = new Vector3(-0.015, 0.003, 0);
  return {
    log,
    outcome: { text: deepest > 0.005 ? `${deepest.toFixed(2)} mm deep` : 'Stopped at the surface', good: deepest < 1 },
    object: new Group().add(...bodies),
    bounds: new Box3(new Vector3(-0.3, -0.015, -0.3), new Vector3(0.3, 0.1, 0.3)),
    show(blend) {
      for (const [body, object] of bodies.entries()) {
        blend.place(body, object);
      }
      return target;
    },
  };
}

const quad = (...corners: number[][]) => ({ type: 'mesh', points: corners.flat(), indices: [0, 1, 2, 0, 2, 3] }) as const;

export const slidingBlade: Experiment = {
  title: 'Blade into a wall',
  about:
    'A 1 mm blade slides into a wall with no thickness, of the same piece group as the floor that it lies on. ' +
    'The core sphere keeps it from passing through; only the sink bound keeps it from sinking in.',
  dial: { label: 'Speed, m/s', choices: [5, 30, 120] },
  chart: 'Depth in the wall, mm',
  rival: 'core-fixed',
  budget: 64,
  rate: 0.1,
  eye: new Vector3(-0.07, 0.11, 0.17),

  run(chicane, settings, speed) {
    const start = -speed / 20;
    const piece = { material: { friction: 0.1 }, group: 1 };
    const floor = quad([start - 1, 0, -1], [start - 1, 0, 1], [0.3, 0, 1], [0.3, 0, -1]);
    const wall = quad([0, 0, -1], [0, 0, 1], [0, 0.04, 1], [0, 0.04, -1]);
    const things: Thing[] = [
      {
        body: { position: { x: start, y: 0.00051, z: 0 }, velocity: { ...ZERO, x: speed } },
        collider: { shape: { type: 'box', half: { x: 0.03, y: 0.0005, z: 0.01 } }, mass: 0.005, material: piece.material },
        look: { color: BLADE_COLOUR },
      },
      { body: { type: 'fixed' }, collider: { shape: floor, ...piece }, look: { color: '#d5dae2' } },
      { body: { type: 'fixed' }, collider: { shape: wall, ...piece }, look: GLASS },
    ];
    return shoot(chicane, settings, { frames: 20, things, barrier: () => 0 });
  },
};

export const spinningBlade: Experiment = {
  title: 'Spinning blade',
  about:
    'A spinning blade drifts into a moving 2 mm plate. Its centre hardly moves, so a policy that sweeps only the core ' +
    'sphere of a pair in contact lets the tip cut through.',
  dial: { label: 'Spin, rad/s', choices: [200, 50, 1000] },
  chart: 'Depth in the plate, mm',
  rival: 'core',
  budget: 64,
  rate: 0.03,
  eye: new Vector3(-0.05, 0.16, 0.15),

  run(chicane, settings, spin) {
    const material = { friction: 0 };
    const things: Thing[] = [
      {
        body: { position: { ...ZERO, x: -0.05 }, velocity: { ...ZERO, x: 0.3 }, spin: { ...ZERO, y: spin } },
        collider: { shape: { type: 'box', half: { x: 0.04, y: 0.0005, z: 0.005 } }, mass: 0.005, material },
        look: { color: BLADE_COLOUR },
      },
      {
        body: { type: 'kinematic', velocity: { ...ZERO, x: -0.05 } },
        collider: { shape: { type: 'box', half: { x: 0.001, y: 0.015, z: 0.1 } }, material },
        look: GLASS,
      },
    ];
    const barrier = (world: World) => world.getBody(1).position.x - 0.001;
    return shoot(chicane, { ...settings, gravity: ZERO }, { frames: 20, things, barrier });
  },
};
