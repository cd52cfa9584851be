// Cars and their weapons against each other and the track.
import { WHEEL_RADIUS, addCar } from '../lib/car.mjs';
import { addRunway } from '../lib/ground.mjs';
import { jointGapMm } from '../lib/joints.mjs';
import { DEGREE, X, Y, Z, add, dot, largest, length, range, rotate, scale, sub, toLocal, turn } from '../lib/math.mjs';
import { GROUND, cutFramesPercent, errorPercent, overlapMm, reach, sinkMm } from '../lib/measure.mjs';
import { FRAME_S, GRAVITY, addBody, box, createScene, mesh, quad, sphere } from '../lib/scene.mjs';
import { onFloor, pressing, weight } from './mechanics.mjs';

const FORWARD = [0, 0, -1];

const massOf = (body) => body.colliders.reduce((sum, collider) => sum + collider.mass, 0);
const momentum = (scene, frame, bodies) => bodies.map((body) => scale(frame[body].velocity, massOf(scene.bodies[body]))).reduce(add);

/** The plate stands clear of the chassis, so nothing else could stop a pellet that got through it. */
function shootPlate(random, speed) {
  const [side, height] = [0.04, 0.03];
  const scene = createScene({ frames: 6 });
  addRunway(scene, { forward: FORWARD, length: 1 });
  const car = addCar(scene, { at: [0, 0, 0], forward: FORWARD, speed: 2.5, launch: 2.5 });
  scene.bodies[car.chassis].colliders.push(box([0.001, 0.015, 0.025], { mass: 0.004, position: [side, height, 0] }));
  const away = 0.4 + 0.2 * random();
  const position = [side + away, WHEEL_RADIUS + height + 0.005 * random(), 0.01 * random()];
  const pellet = addBody(scene, 'dynamic', [sphere(0.003, { mass: 0.001 })], { position, velocity: [-speed, 0, -2.5] });
  const measure = (trace) => ({
    passed_through: trace.some((frame) => frame[pellet].velocity[0] < -0.2 * speed && toLocal(frame[car.chassis], frame[pellet].position)[0] < side) ? 1 : 0,
    never_arrived: trace.at(-1)[pellet].velocity[0] < -0.2 * speed || trace.every((frame) => frame[car.chassis].velocity[0] > -0.01) ? 1 : 0,
    sink_mm: sinkMm(scene, trace, car.bodies, GROUND),
    hinge_gap_mm: jointGapMm(scene, trace),
  });
  return { scene, measure };
}

export const sidePlate = {
  about: 'a projectile stops at the 2 mm side plate of a moving car',
  limits: { passed_through: 0, never_arrived: 0, sink_mm: 1, hinge_gap_mm: 0.2 },
  cases: (random) => Object.fromEntries([30, 60, 120].flatMap((speed) => range(3).map((i) => [`${speed}mps-${i}`, shootPlate(random, speed)]))),
};

/** One car at 30 m/s meets another that is turned by `degrees` and moves at `speed`. There is no floor to take momentum. */
function crash(random, degrees, speed) {
  const scene = createScene({ frames: 12, gravity: [0, 0, 0] });
  const meeting = 0.02 + 0.008 * random();
  const place = (forward, launch, offset) => addCar(scene, { at: add(scale(forward, -launch * meeting), offset), forward, speed: launch, launch });
  const cars = [place(FORWARD, 30, [0.005 * random(), 0, 0]), place(rotate(turn(Y, degrees * DEGREE), FORWARD), speed, [0, 0, 0])];
  const bodies = cars.flatMap((car) => car.bodies);
  const measure = (trace) => {
    const closing = (frame) => sub(frame[cars[0].chassis].velocity, frame[cars[1].chassis].velocity);
    const [before, after] = [trace[0], trace.at(-1)];
    return {
      // Cars that stick or glance off keep little of their closing speed, and cars that pass through keep most.
      closing_kept_percent: (100 * dot(closing(after), closing(before))) / dot(closing(before), closing(before)),
      // No two centres can be nearer than the tub is high.
      overlap_mm: overlapMm(trace, cars.map((car) => car.chassis), 0.018),
      momentum_error_percent: (100 * length(sub(momentum(scene, after, bodies), momentum(scene, before, bodies)))) / length(momentum(scene, before, cars[0].bodies)),
      hinge_gap_mm: jointGapMm(scene, trace),
    };
  };
  return { scene, measure };
}

const CRASHES = { 'into-the-rear': [0, 0], 'into-the-side': [90, 0], 'head-on': [180, 30] };
export const carCrash = {
  about: 'a car at 30 m/s hits another and does not pass through it',
  limits: { closing_kept_percent: 50, overlap_mm: 0, momentum_error_percent: 2, hinge_gap_mm: 0.2 },
  cases: (random) => Object.fromEntries(Object.entries(CRASHES).flatMap(([name, how]) => range(3).map((i) => [`${name}-${i}`, crash(random, ...how)]))),
};

/** Gravity pulls a blade from rest along a wall of the floor's group, and presses it to both. */
function scrape(random, pull) {
  const [friction, lean, frames] = [0.1, 5, 60];
  const distance = ((pull - friction * (GRAVITY + lean)) * (frames * FRAME_S) ** 2) / 2;
  const scene = createScene({ frames, gravity: [lean, -GRAVITY, -pull] });
  addRunway(scene, { forward: FORWARD, length: distance, surface: { friction } });
  const corner = (i, y) => [0.1, y, 1 - 0.25 * i];
  const segment = (i) => mesh(quad(corner(i, 0), corner(i, 0.05), corner(i + 1, 0.05), corner(i + 1, 0)), { friction, group: 1 });
  scene.bodies[0].colliders.push(...range(Math.ceil(4 * distance) + 8).map(segment));
  const blade = addBody(scene, 'dynamic', [box([0.01, 0.0005, 0.03], { mass: 0.005, friction })], { position: [0.09, 0.0005, 0.1 * random()] });
  const measure = (trace) => ({
    distance_error_percent: errorPercent(trace[0][blade].position[2] - trace.at(-1)[blade].position[2], distance),
    cut_frames_percent: cutFramesPercent(trace, [blade]),
    sink_mm: Math.max(sinkMm(scene, trace, [blade], GROUND), 1000 * (largest(trace.map((frame) => reach(scene.bodies[blade], frame[blade], X))) - 0.1)),
  });
  return { scene, measure };
}

export const bladeAlongWall = {
  about: 'a blade accelerates along a wall of many pieces as friction allows',
  limits: { distance_error_percent: 1, cut_frames_percent: 0, sink_mm: 0.3 },
  cases: (random) => Object.fromEntries([10, 40, 120].map((pull) => [`${pull}mps2`, scrape(random, pull)])),
};

const weapon = (scene, state) => addBody(scene, 'dynamic', [box([0.04, 0.0005, 0.005], { mass: 0.005 })], state);
const chassis = (scene, state) => addBody(scene, 'dynamic', [box([0.022, 0.009, 0.06], { mass: 0.13 })], state);
const askew = (random) => turn(add(Z, scale(X, random())), 0.2 * random());

export const bareParts = {
  about: 'a spinning weapon and a bare chassis, dropped or pressed on the floor, come to rest on it',
  limits: pressing.limits,
  cases: (random) => ({
    'weapon-dropped': onFloor(0.0005, (scene) => {
      const rotation = askew(random);
      return [weapon(scene, { position: [0.1, 0.3, 0], rotation, spin: rotate(rotation, [0, 100, 0]) })];
    }),
    'weapon-under-500g': onFloor(0.021, (scene) => [weight(scene, 0.5, 0.025), weapon(scene, { position: [0.1, 0.0005, 0], spin: [0, 500 + 100 * random(), 0] })]),
    'chassis-dropped-1m': onFloor(0.009, (scene) => [chassis(scene, { position: [0.1, 1, 0], rotation: askew(random) })]),
    'chassis-under-2kg': onFloor(0.038, (scene) => [weight(scene, 2, 0.06 + 0.01 * random()), chassis(scene, { position: [0.1, 0.009, 0] })]),
  }),
};
