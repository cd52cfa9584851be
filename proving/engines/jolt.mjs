// Jolt's multithread WebAssembly build, the only one with SIMD, run with no worker threads.
// The units are scaled, because Jolt replaces any inertia below 1e-6 with a unit sphere's.
import initJolt from 'jolt-physics/wasm-compat-multithread';
import { IDENTITY, X, Y, ZERO, cross, range, scale, unit } from '../lib/math.mjs';
import { FRAME_S, rootsOf, triples } from '../lib/scene.mjs';
import { mergedColliders, simulate } from './peer.mjs';

const Jolt = await initJolt();

const METRE = 10;
const KILOGRAM = METRE ** 3;
const LEAST_FRICTION = 1e-9;
const TYPES = { fixed: Jolt.EMotionType_Static, kinematic: Jolt.EMotionType_Kinematic, dynamic: Jolt.EMotionType_Dynamic };

const temporaries = [];
const temporary = (object) => (temporaries.push(object), object);
const vector = (v, factor = 1) => temporary(new Jolt.Vec3(...scale(v, factor)));
const point = (p) => temporary(new Jolt.RVec3(...scale(p, METRE)));
const quaternion = (q) => temporary(new Jolt.Quat(...q));
const array = (v) => [v.GetX(), v.GetY(), v.GetZ()];

function fill(list, items) {
  for (const item of items) {
    list.push_back(item);
  }
}

const SHAPES = {
  sphere: (c) => new Jolt.SphereShapeSettings(c.radius * METRE),
  capsule: (c) => new Jolt.CapsuleShapeSettings(c.half_height * METRE, c.radius * METRE),
  box: (c, { rounding }) => new Jolt.BoxShapeSettings(vector(c.half, METRE), Math.min(rounding, ...c.half) * METRE),
  cylinder: (c, { rounding }) => new Jolt.CylinderShapeSettings(c.half_height * METRE, c.radius * METRE, rounding * METRE),
  hull: (c, { rounding }) => {
    const settings = Object.assign(new Jolt.ConvexHullShapeSettings(), { mMaxConvexRadius: rounding * METRE, mHullTolerance: 1e-5 * METRE });
    fill(settings.mPoints, triples(c.points).map((p) => vector(p, METRE)));
    return settings;
  },
  mesh: (c) => {
    const settings = new Jolt.MeshShapeSettings();
    fill(settings.mTriangleVertices, triples(c.vertices).map((p) => temporary(new Jolt.Float3(...scale(p, METRE)))));
    fill(settings.mIndexedTriangles, triples(c.indices).map((corners) => temporary(new Jolt.IndexedTriangle(...corners, 0))));
    return settings;
  },
};

const asBall = (c) => (c.shape === 'cylinder' ? { ...c, shape: 'sphere' } : c);

function build(settings) {
  const result = temporary(settings).Create();
  if (result.HasError()) {
    throw new Error(result.GetError().c_str());
  }
  const shape = result.Get();
  result.Clear();
  return shape;
}

function createShape(colliders, options) {
  const compound = new Jolt.StaticCompoundShapeSettings();
  for (const c of colliders) {
    const part = build(SHAPES[c.shape](c, options));
    if (c.mass) {
      Jolt.castObject(part, Jolt.ConvexShape).SetDensity((c.mass * KILOGRAM) / part.GetVolume());
    }
    compound.AddShapeShape(vector(c.position ?? ZERO, METRE), quaternion(c.rotation ?? IDENTITY), part, 0);
  }
  return build(compound);
}

/** Object layer 2i holds the moving bodies of surface i, and layer 2i + 1 the fixed bodies that only they touch. */
function createWorld(scene, surfaceCount, { iterations, corrections, baumgarte, prediction, slop, reduce }) {
  const layers = 2 * surfaceCount;
  const pairs = new Jolt.ObjectLayerPairFilterTable(layers);
  const trees = new Jolt.BroadPhaseLayerInterfaceTable(layers, 2);
  for (const layer of range(layers)) {
    trees.MapObjectToBroadPhaseLayer(layer, temporary(new Jolt.BroadPhaseLayer(layer % 2)));
  }
  for (const i of range(surfaceCount)) {
    pairs.EnableCollision(2 * i, 2 * i + 1);
    for (const j of range(surfaceCount)) {
      pairs.EnableCollision(2 * i, 2 * j);
    }
  }
  const world = new Jolt.JoltInterface(
    Object.assign(temporary(new Jolt.JoltSettings()), {
      mMaxWorkerThreads: 0,
      mMaxBodies: 1024,
      mMaxBodyPairs: 8192,
      mMaxContactConstraints: 4096,
      mObjectLayerPairFilter: pairs,
      mBroadPhaseLayerInterface: trees,
      mObjectVsBroadPhaseLayerFilter: new Jolt.ObjectVsBroadPhaseLayerFilterTable(trees, 2, pairs, layers),
    }),
  );
  const system = world.GetPhysicsSystem();
  system.SetGravity(vector(scene.gravity, METRE));
  system.SetPhysicsSettings(
    Object.assign(system.GetPhysicsSettings(), {
      mNumVelocitySteps: iterations,
      mNumPositionSteps: corrections,
      mBaumgarte: baumgarte,
      mSpeculativeContactDistance: prediction * METRE,
      mPenetrationSlop: slop * METRE,
      mManifoldTolerance: 1e-4 * METRE,
      mBodyPairCacheMaxDeltaPositionSq: (1e-4 * METRE) ** 2,
      mContactPointPreserveLambdaMaxDistSq: (1e-3 * METRE) ** 2,
      mMinVelocityForRestitution: 0.1 * METRE,
      mUseManifoldReduction: Boolean(reduce),
      mUseLargeIslandSplitter: false,
      mAllowSleeping: false,
    }),
  );
  return world;
}

function createBody(system, body, shape, layer, more) {
  const pose = [point(body.position ?? ZERO), quaternion(body.rotation ?? IDENTITY)];
  const settings = Object.assign(temporary(new Jolt.BodyCreationSettings(shape, ...pose, TYPES[body.type], layer)), {
    mLinearVelocity: vector(body.velocity ?? ZERO, METRE),
    mAngularVelocity: vector(body.spin ?? ZERO),
    mLinearDamping: 0,
    mAngularDamping: 0,
    mMaxLinearVelocity: 1000 * METRE,
    mMaxAngularVelocity: 1e5,
    mAllowSleeping: false,
    ...more,
  });
  const created = system.GetBodyInterface().CreateBody(settings);
  system.GetBodyInterface().AddBody(created.GetID(), Jolt.EActivation_Activate);
  return created;
}

/**
 * Jolt has one surface per body, and without a callback it takes the geometric mean of frictions and the larger restitution.
 * So each fixed collider becomes one body per moving surface, with the values that make that pair's result the average.
 * Two moving bodies still combine in Jolt's way. A Jolt mesh has one side; its back is a second mesh.
 */
function createFixed(system, body, surfaces, options) {
  const faces = (c) => (c.shape === 'mesh' && options.sides > 1 ? [c, { ...c, indices: c.indices.toReversed() }] : [c]);
  const copies = mergedColliders(body).flatMap(faces).flatMap((c) => {
    const shape = createShape([c], options);
    return surfaces.map(({ friction, restitution }, i) =>
      createBody(system, body, shape, 2 * i + 1, {
        mFriction: ((friction + c.friction) / 2) ** 2 / Math.max(friction, LEAST_FRICTION),
        mRestitution: (restitution + c.restitution) / 2,
      }),
    );
  });
  return copies[0];
}

function createHinge(system, bodies, { parent, child, anchor, axis, motor }) {
  const [at, along, across] = [point(anchor), vector(unit(axis)), vector(unit(cross(axis, Math.abs(unit(axis)[1]) < 0.7 ? Y : X)))];
  const settings = temporary(new Jolt.HingeConstraintSettings());
  Object.assign(settings, { mPoint1: at, mPoint2: at, mHingeAxis1: along, mHingeAxis2: along, mNormalAxis1: across, mNormalAxis2: across });
  const hinge = Jolt.castObject(settings.Create(bodies[parent], bodies[child]), Jolt.HingeConstraint);
  system.AddConstraint(hinge);
  if (!motor) {
    return;
  }
  const torque = motor.max_torque * KILOGRAM * METRE ** 2;
  Object.assign(hinge.GetMotorSettings(), { mMinTorqueLimit: -torque, mMaxTorqueLimit: torque });
  hinge.SetMotorState(Jolt.EMotorState_Velocity);
  hinge.SetTargetAngularVelocity(motor.speed);
}

/** The native recorder does not tell its size, so a recorder in JavaScript counts the same stream. */
function stateBytes(system) {
  let bytes = 0;
  const counter = Object.assign(new Jolt.StateRecorderJS(), { WriteBytes: (_, count) => (bytes += count), IsFailed: () => false });
  system.SaveState(counter);
  Jolt.destroy(counter);
  return bytes;
}

const DEFAULTS = {
  steps: 64, // per frame
  iterations: 20, // velocity iterations per step
  corrections: 6, // position iterations per step
  baumgarte: 0.8, // the share of an error that one correction removes
  prediction: 0.0005, // speculative contact distance, metres
  slop: 0.0001, // metres
  rounding: 0.0002, // convex radius, metres
  ccd: 2, // linear casts for 0: no body, 1: bodies without hinges, 2: all bodies
  edges: 1, // enhanced internal edge removal
  reduce: 0, // manifold reduction
  balls: 1, // cylinders on hinges collide as balls
  sides: 1, // of a mesh
};

export function run(scene, overrides) {
  const options = { ...DEFAULTS, ...overrides };
  const surfaceKey = ({ colliders: [c] }) => `${c.friction} ${c.restitution}`;
  const surfaces = new Map(scene.bodies.filter((body) => body.type !== 'fixed').map((body) => [surfaceKey(body), body.colliders[0]]));
  const world = createWorld(scene, surfaces.size, options);
  const system = world.GetPhysicsSystem();

  const roots = rootsOf(scene);
  const trees = new Set(scene.hinges.map(({ parent }) => roots[parent]));
  const filter = new Jolt.GroupFilterTable(1);
  const bodies = scene.bodies.map((body, i) => {
    if (body.type === 'fixed') {
      return createFixed(system, body, [...surfaces.values()], options);
    }
    const exact = createShape(body.colliders, options);
    const shape = options.balls && roots[i] !== i ? createShape(body.colliders.map(asBall), options) : exact;
    return createBody(system, body, shape, 2 * [...surfaces.keys()].indexOf(surfaceKey(body)), {
      mOverrideMassProperties: Jolt.EOverrideMassProperties_MassAndInertiaProvided,
      mMassPropertiesOverride: exact.GetMassProperties(),
      mFriction: Math.max(body.colliders[0].friction, LEAST_FRICTION),
      mRestitution: body.colliders[0].restitution,
      mCollisionGroup: temporary(new Jolt.CollisionGroup(filter, roots[i], 0)),
      mMotionQuality: options.ccd > (trees.has(roots[i]) ? 1 : 0) ? Jolt.EMotionQuality_LinearCast : Jolt.EMotionQuality_Discrete,
      mEnhancedInternalEdgeRemoval: Boolean(options.edges),
    });
  });
  for (const hinge of scene.hinges) {
    createHinge(system, bodies, hinge);
  }
  system.OptimizeBroadPhase();
  for (const object of temporaries.splice(0)) {
    Jolt.destroy(object);
  }

  const read = (b) => ({
    position: scale(array(b.GetPosition()), 1 / METRE),
    rotation: [...array(b.GetRotation()), b.GetRotation().GetW()],
    velocity: scale(array(b.GetLinearVelocity()), 1 / METRE),
    spin: array(b.GetAngularVelocity()),
  });
  const recorder = new Jolt.StateRecorderImpl();
  return simulate(scene, {
    step: () => {
      for (let i = 0; i < options.steps; i++) {
        world.Step(FRAME_S / options.steps, 1);
      }
    },
    read: () => bodies.map(read),
    save: () => {
      recorder.Clear();
      system.SaveState(recorder);
      return { get length() {
        return stateBytes(system);
      } };
    },
    restore: () => {
      recorder.Rewind();
      if (!system.RestoreState(recorder)) {
        throw new Error('Jolt refused its own state');
      }
    },
    free: () => [recorder, world].forEach((object) => Jolt.destroy(object)),
  });
}
