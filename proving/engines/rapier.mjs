// Rapier's cross-platform deterministic WebAssembly build, in scaled units and with its tolerances set for toy size.
import RAPIER from '@dimforge/rapier3d-deterministic-compat';
import { IDENTITY, ZERO, inverse, rotate, scale, toLocal } from '../lib/math.mjs';
import { FRAME_S, rootsOf } from '../lib/scene.mjs';
import { mergedColliders, simulate } from './peer.mjs';

await RAPIER.init();

const METRE = 10;
const KILOGRAM = METRE ** 3;
const MARK = 0.123;

const vector = ([x, y, z]) => ({ x, y, z });
const quaternion = ([x, y, z, w]) => ({ x, y, z, w });
const array = ({ x, y, z, w }) => (w === undefined ? [x, y, z] : [x, y, z, w]);
const lengths = (values) => Float32Array.from(values, (x) => x * METRE);

const { ColliderDesc, RigidBodyDesc, TriMeshFlags } = RAPIER;
const SHAPES = {
  sphere: (c) => ColliderDesc.ball(c.radius * METRE),
  capsule: (c) => ColliderDesc.capsule(...lengths([c.half_height, c.radius])),
  box: (c) => ColliderDesc.cuboid(...lengths(c.half)),
  cylinder: (c) => ColliderDesc.cylinder(...lengths([c.half_height, c.radius])),
  hull: (c) => ColliderDesc.convexHull(lengths(c.points)),
  mesh: (c) => ColliderDesc.trimesh(lengths(c.vertices), new Uint32Array(c.indices), TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED),
};
const TYPES = { fixed: RigidBodyDesc.fixed, kinematic: RigidBodyDesc.kinematicVelocityBased, dynamic: RigidBodyDesc.dynamic };

const describeBody = (body) =>
  TYPES[body.type]()
    .setTranslation(...lengths(body.position ?? ZERO))
    .setRotation(quaternion(body.rotation ?? IDENTITY))
    .setLinvel(...lengths(body.velocity ?? ZERO))
    .setAngvel(vector(body.spin ?? ZERO))
    .setCanSleep(false);

/**
 * Sets what Rapier's Rust interface offers and its JavaScript one lacks, by editing a snapshot of version 0.21.0.
 * MARK stands in the length unit and in each body's soft CCD prediction, and the offsets count from it.
 */
function withRustSettings(world, { stiffness, recycle, warm }) {
  world.lengthUnit = MARK;
  world.forEachRigidBody((body) => body.setSoftCcdPrediction(MARK));
  const bytes = Buffer.from(world.takeSnapshot());
  world.free();
  const mark = Buffer.from(Float32Array.of(MARK).buffer);
  const unit = bytes.indexOf(mark);
  if (bytes.readFloatLE(unit + 100) !== 400) {
    throw new Error('the snapshot layout has changed');
  }
  const floats = [
    [-20, stiffness], // contact_softness.natural_frequency
    [-12, 2 * stiffness], // static_contact_softness.natural_frequency
    [0, 1], // length_unit
    [92, METRE], // normalized_max_corrective_velocity
    [100, 1000 * METRE], // normalized_max_linear_velocity
    [138, recycle * METRE], // normalized_contact_recycle_distance
  ];
  for (const [offset, value] of floats) {
    bytes.writeFloatLE(value, unit + offset);
  }
  bytes[unit + 143] = warm; // warmstart_joints
  for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at)) {
    bytes.writeFloatLE(0, at); // soft_ccd_prediction
    bytes[at + 4] = 1; // allow_fast_rotation
  }
  return RAPIER.World.restoreSnapshot(bytes);
}

/** A ball with the mass and inertia of the cylinder `c`. */
function ballFor(c) {
  const [mass, r, h] = [c.mass * KILOGRAM, c.radius * METRE, c.half_height * METRE];
  const across = mass * (r ** 2 / 4 + h ** 2 / 3);
  return SHAPES.sphere(c).setMassProperties(mass, vector(ZERO), vector([across, (mass * r ** 2) / 2, across]), quaternion(IDENTITY));
}

function createColliders(world, body, created, groups, balls) {
  for (const c of mergedColliders(body)) {
    const collider = balls && c.shape === 'cylinder' ? ballFor(c) : SHAPES[c.shape](c).setMass((c.mass ?? 0) * KILOGRAM);
    collider
      .setTranslation(...lengths(c.position ?? ZERO))
      .setRotation(quaternion(c.rotation ?? IDENTITY))
      .setFriction(c.friction)
      .setRestitution(c.restitution)
      .setCollisionGroups(groups);
    world.createCollider(collider, created);
  }
}

function createHinge(world, scene, bodies, { parent, child, anchor, axis, motor }) {
  const ends = [scene.bodies[parent], scene.bodies[child]];
  const anchors = ends.map((end) => vector(lengths(toLocal(end, anchor))));
  const axes = ends.map((end) => vector(rotate(inverse(end.rotation ?? IDENTITY), axis)));
  const joint = world.createImpulseJoint(RAPIER.JointData.revoluteWithAxes(...anchors, ...axes), bodies[parent], bodies[child], true);
  if (!motor) {
    return;
  }
  joint.configureMotorVelocity(motor.speed, 1e9);
  joint.setMotorMaxForce(motor.max_torque * KILOGRAM * METRE ** 2);
}

const DEFAULTS = {
  steps: 8, // per frame
  iterations: 16, // solver substeps per step
  prediction: 0.002, // speculative contact distance, metres
  slop: 0.0001, // metres
  stiffness: 120, // of contacts, hertz
  recycle: 0, // how far a pair moves before its contacts are found anew, metres
  warm: 1, // warm starting of joints
  ccd: 1, // sweeps against fixed colliders in 0: no world, 1: worlds without hinges, 2: all worlds
  soft: 1, // prediction that grows with speed in 0: no world, 1: worlds without fixed bodies, 2: all worlds
  balls: 1, // cylinders on hinges collide as balls
};

export function run(scene, overrides) {
  const options = { ...DEFAULTS, ...overrides };
  const draft = new RAPIER.World(vector(lengths(scene.gravity)));
  const handles = scene.bodies.map((body) => draft.createRigidBody(describeBody(body)).handle);
  const world = withRustSettings(draft, options);
  Object.assign(world.integrationParameters, {
    dt: FRAME_S / options.steps,
    numSolverIterations: options.iterations,
    normalizedPredictionDistance: options.prediction * METRE,
    normalizedAllowedLinearError: options.slop * METRE,
    maxCcdSubsteps: options.ccd > (scene.hinges.length ? 1 : 0) ? 1 : 0,
  });
  const roots = rootsOf(scene);
  const trees = [...new Set(scene.hinges.map(({ parent }) => roots[parent]))];
  const groups = (root) => {
    const bit = trees.includes(root) ? 1 << (trees.indexOf(root) % 15) : 0;
    return (((bit || 0x8000) << 16) | (0xffff & ~bit)) >>> 0;
  };
  const bodies = handles.map((handle) => world.getRigidBody(handle));
  scene.bodies.forEach((body, i) => createColliders(world, body, bodies[i], groups(roots[i]), options.balls && roots[i] !== i));
  for (const hinge of scene.hinges) {
    createHinge(world, scene, bodies, hinge);
  }
  if (options.soft > (bodies.some((body) => body.isFixed()) ? 1 : 0)) {
    for (const body of bodies) {
      body.setSoftCcdPrediction(METRE);
    }
  }

  // World.step also walks every body and collider in JavaScript, which only tearing soft bodies need.
  world.mapNewSoftBodies = () => {};
  const metres = (v) => scale(array(v), 1 / METRE);
  const read = (b) => ({ position: metres(b.translation()), rotation: array(b.rotation()), velocity: metres(b.linvel()), spin: array(b.angvel()) });
  return simulate(scene, {
    step: () => {
      for (let i = 0; i < options.steps; i++) {
        world.step();
      }
    },
    read: () => bodies.map(read),
    save: () => world.takeSnapshot(),
    restore: (bytes) => RAPIER.World.restoreSnapshot(bytes).free(),
    free: () => world.free(),
  });
}
