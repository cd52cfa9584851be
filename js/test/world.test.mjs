import assert from 'node:assert/strict';
import { test } from 'node:test';

import { POSE_STRIDE, VELOCITY_STRIDE, load } from 'chicane';

import { BALL, FLOOR, RADIUS, at, ballsOverFloor, near, refuses, run, vec, worldOf } from './support.mjs';

const chicane = await load();
const GRAVITY = 9.81;
const WEIGHTLESS = { gravity: vec() };

test('poses and velocities come in typed arrays, and follow the parabola', () => {
  const world = ballsOverFloor(chicane, 2, 2);
  run(world, 30);
  const [poses, velocities] = [world.readPoses(), world.readVelocities()];
  const { position, rotation, velocity, spin } = world.getBody(2);

  assert.equal(world.frame, 30);
  near(position.y, 2 - GRAVITY / 8, 1e-5);
  near(velocity.y, -GRAVITY / 2, 1e-4);
  assert.deepEqual([...poses.subarray(2 * POSE_STRIDE)], [position, rotation].flatMap(Object.values));
  assert.deepEqual([...velocities.subarray(2 * VELOCITY_STRIDE)], [velocity, spin].flatMap(Object.values));
  assert.equal(world.readPoses(poses), poses);
  refuses(() => world.readPoses(new Float64Array(20)), 'limit', /21 are needed/);
});

test('a landing gives an impact, and then a contact that carries the weight', () => {
  const world = ballsOverFloor(chicane, 1);
  const outputs = run(world, 60);
  const impact = outputs.flatMap(({ events }) => events).find(({ type }) => type === 'impact');
  const [contact, ...others] = world.getContacts();

  assert.deepEqual([impact.body, impact.otherBody], [1, 0]);
  near(impact.energy, BALL.mass * GRAVITY * (0.1 - RADIUS), 2e-4);
  near(contact.force, BALL.mass * GRAVITY, 1e-3);
  assert.deepEqual(others, []);
  assert.deepEqual(outputs.flatMap(({ caps }) => caps), []);
});

test('a cap that bites is named', () => {
  const world = worldOf(chicane, (builder) => builder.addCollider(builder.addBody(), BALL), WEIGHTLESS);
  world.applyForce(0, vec(1e4));
  assert.deepEqual(world.step().caps, ['speed']);
});

test('forces, impulses, teleports and disabling act on a body', () => {
  const world = worldOf(chicane, (builder) => builder.addCollider(builder.addBody(), BALL), WEIGHTLESS);
  world.teleport(0, at(1, 2, 3));
  world.setVelocity(0, vec(1));
  world.applyImpulse(0, vec(0, BALL.mass), vec(1, 2, 3));
  world.applyForce(0, vec(0, 0, 60 * BALL.mass));
  world.step();
  Object.values(world.getBody(0).velocity).forEach((speed) => near(speed, 1, 1e-5));

  world.setEnabled(0, false);
  const before = world.getBody(0);
  world.step();
  assert.deepEqual(world.getBody(0), { ...before, enabled: false });
});

test('a motor turns a hinge, and a magnet pulls steel', () => {
  const world = worldOf(
    chicane,
    (builder) => {
      const [post, wheel, steel] = [{ type: 'fixed' }, {}, { position: vec(1.1) }].map((body) => builder.addBody(body));
      builder.addCollider(wheel, { shape: { type: 'cylinder', radius: 0.01, halfHeight: 0.002 }, mass: 0.003 });
      builder.addCollider(steel, { ...BALL, material: { susceptibility: 1 } });
      builder.addHinge({ parent: post, child: wheel, axis: vec(0, 1, 0) });
      builder.addMagnet({ body: post, position: vec(1), strength: 0.1, range: 0.5 });
    },
    WEIGHTLESS,
  );
  world.setHinge(0, 0.5, 0);
  near(world.getHinge(0).angle, 0.5, 1e-6);
  world.setMotor(0, { mode: 'speed', target: 10, maxTorque: 1 });
  world.step();
  near(world.getHinge(0).speed, 10, 1e-3);
  near(world.getBody(2).velocity.x, -(0.1 * 0.1 ** 2) / BALL.mass / 60, 1e-5);
});

test('each region of a mesh has its own material', () => {
  const regions = { materials: [{ restitution: 0 }, { restitution: 1 }], triangles: [0, 1] };
  const world = worldOf(chicane, (builder) => {
    builder.addCollider(builder.addBody({ type: 'fixed' }), { shape: FLOOR, regions });
    for (const side of [-1, 1]) {
      builder.addCollider(builder.addBody({ position: vec(side, 0.02, -side), velocity: vec(0, -4) }), BALL);
    }
  });
  world.step();
  assert.ok(world.getBody(2).velocity.y > world.getBody(1).velocity.y + 1.5);
});

test('rays, shape casts and overlaps find what is there', () => {
  const world = ballsOverFloor(chicane, 3);
  const hit = world.castRay(vec(0.05, 1, 0.5), vec(0, -2));
  assert.equal(hit.body, 2);
  near(hit.point.y, 0.1 + RADIUS, 1e-6);
  assert.equal(world.castRay(vec(0.05, 1, 0.5), vec(0, 2)), null);
  assert.equal(world.castRay(vec(0.05, 1, 0.5), vec(0, -2), 0), null);

  const tetrahedron = { type: 'hull', points: new Float32Array([0, -0.25, 0, 1, 1, 0, -1, 1, 1, -1, 1, -1]) };
  near(world.castShape(tetrahedron, at(5, 1, 0), vec(0, -1)).fraction, 0.75, 1e-3);
  assert.deepEqual(world.overlap({ type: 'box', half: vec(0.03, 0.03, 0.03) }, at(0.075, 0.1, 0.5)), [2, 3]);
});

test('a model gives back its colliders as the physics has them', () => {
  const quarter = { x: 0, y: 0, z: Math.SQRT1_2, w: Math.SQRT1_2 };
  const builder = chicane.createBuilder();
  const ground = builder.addBody({ type: 'fixed', position: vec(0, -1) });
  const [chassis, wheel] = [vec(1), vec(1.5)].map((position) => builder.addBody({ position }));
  builder.addCollider(ground, { shape: FLOOR, group: 7 });
  builder.addCollider(ground, { shape: { type: 'capsule', radius: 0.1, halfHeight: 0.2 }, position: vec(3), group: 7 });
  builder.addCollider(chassis, { shape: { type: 'box', half: vec(0.1, 0.004, 0.2) }, position: vec(0, 0.05), mass: 1 });
  builder.addCollider(wheel, { shape: { type: 'cylinder', radius: 0.1, halfHeight: 0.02 }, rotation: quarter, mass: 1 });
  builder.addHinge({ parent: chassis, child: wheel, anchor: vec(1.5), axis: vec(1) });
  const model = builder.build();
  const [floor, capsule, box, tyre] = model.getColliders();

  assert.deepEqual([model.bodyCount, model.colliderCount, model.hingeCount], [3, 4, 1]);
  assert.match(model.digest, /^[0-9a-f]{32}$/);
  assert.deepEqual([floor.shape.indices.length, capsule.surface, box.surface], [6, 0, 2]);
  near(floor.shape.points[1] + floor.pose.position.y, 0, 1e-12);
  near(capsule.pose.position.x, 3, 1e-12);
  near(box.pose.position.y, 0.05, 1e-12);
  near(box.coreRadius, 0.001, 1e-12);
  near(Math.hypot(...Object.values(tyre.pose.position)), 0, 1e-12);
  near(tyre.pose.rotation.z * tyre.pose.rotation.w, 0.5, 1e-12);
});

test('a snapshot resumes exactly, in another instance too', async () => {
  const [world, other] = [ballsOverFloor(chicane, 3), ballsOverFloor(await load(), 3)];
  run(world, 5);
  const early = world.save();
  run(world, 20);
  other.restore(early.buffer);
  run(other, 20);

  assert.equal(other.hash(), world.hash());
  assert.deepEqual(other.save(new Uint8Array(other.snapshotCapacity)), world.save());
  assert.equal(world.compare(world.save(), other.save()), null);
  other.setVelocity(2, vec(1));
  assert.equal(world.compare(world.save(), other.save()).body, 2);
  other.upgrade(early);
  assert.equal(other.frame, 5);
});

test('a snapshot that is cut or foreign is refused, and changes nothing', () => {
  const world = ballsOverFloor(chicane, 3);
  const before = world.hash();
  refuses(() => world.restore(world.save().subarray(0, -1)), 'format');
  refuses(() => world.restore(ballsOverFloor(chicane, 2).save()), 'mismatch');
  refuses(() => world.restore('bytes'), 'argument', /typed array/);
  refuses(() => world.save(new Uint8Array(8)), 'limit', /holds 8 bytes/);
  assert.equal(world.hash(), before);
});

test('values that WebAssembly would quietly change are refused by name', () => {
  const world = ballsOverFloor(chicane, 1);
  const builder = chicane.createBuilder();
  refuses(() => world.getBody(undefined), 'argument', /^body must be a whole number .*, not undefined$/);
  refuses(() => world.getBody(1.5), 'argument', /not 1.5$/);
  refuses(() => world.setVelocity(1, [1, 0, 0]), 'argument', /^velocity must be an object with x, y, z, not an array$/);
  refuses(() => builder.addBody({ position: { x: 1 } }), 'argument', /^body.position.y must be a number/);
  refuses(() => builder.addBody({ type: 'static' }), 'argument', /one of 'fixed', 'kinematic', 'dynamic', not 'static'/);
  refuses(() => builder.addBody({ postion: vec() }), 'argument', /^body has no field 'postion'$/);
  refuses(() => builder.addCollider(0, { shape: { ...FLOOR, indices: [0, 1, -2] } }), 'argument', /indices\[2\]/);
  refuses(() => builder.addCollider(0, { shape: { ...FLOOR, points: [0] } }), 'argument', /in threes/);
  refuses(() => builder.addCollider(0, { shape: FLOOR, regions: { materials: [{}], triangles: [0] } }), 'argument');
});

test("the library's refusals arrive with its message", () => {
  const builder = chicane.createBuilder();
  refuses(() => builder.addCollider(builder.addBody(), { shape: { type: 'sphere', radius: -1 } }), 'argument', /radius/);
  refuses(() => chicane.createBuilder({ substeps: 0 }), 'argument', /substeps/);
  refuses(() => ballsOverFloor(chicane, 1).getBody(2), 'argument', /2/);
  refuses(() => ballsOverFloor(chicane, 1).setVelocity(1, vec(NaN)), 'argument', /velocity/);
});

test('the work budget is a setting, and a ball at rest sleeps', () => {
  const builder = chicane.createBuilder({ workBudget: 77 });
  const model = builder.build();
  assert.equal(model.settings.workBudget, 77);
  const world = ballsOverFloor(chicane, 1, RADIUS);
  assert.equal(world.getBody(1).asleep, false);
  run(world, 120);
  assert.equal(world.getBody(1).asleep, true);
});
