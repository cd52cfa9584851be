// Nothing leaves a closed arena of zero-thickness mesh, and nothing is held in by being frozen.
import { HALF_WIDTH, addCar } from '../lib/car.mjs';
import { ARENA, addArena } from '../lib/ground.mjs';
import { jointGapMm } from '../lib/joints.mjs';
import { DEGREE, Y, add, compose, facing, largest, length, range, rotate, scale, turn } from '../lib/math.mjs';
import { cutFramesPercent, escaped, groundSpeed, sinkMm } from '../lib/measure.mjs';
import { addBody, box, createScene, sphere } from '../lib/scene.mjs';
import { tiltedSheet } from './driving.mjs';

const SPEEDS = [30, 60, 120];
const STARTS = 7;
export const toward = (degrees) => rotate(turn(Y, -degrees * DEGREE), [0, 0, -1]);

export const car = (scene, at, forward, speed) => addCar(scene, { at, forward, speed, launch: speed }).bodies;
const slider = (collider, height, flat = [0, 0, 0, 1]) => (scene, at, forward, speed) => {
  const state = { position: add(at, [0, height, 0]), rotation: compose(facing(forward), flat), velocity: scale(forward, speed) };
  return [addBody(scene, 'dynamic', [collider], state)];
};
export const pellet = slider(sphere(0.003, { mass: 0.001, friction: 0 }), 0.00301);
export const blade = slider(box([0.01, 0.0005, 0.03], { mass: 0.005, friction: 0.1 }), 0.00051);
const sheet = tiltedSheet({ friction: 0.1 });

/** Each shot: what flies, where it starts, and its heading in degrees from -Z toward the wall at +X. */
export const SHOTS = {
  'car-square-on': [car, [0.5, 0, 0], 90],
  'car-45-degrees': [car, [0.5, 0, 1], 45],
  'car-hugging-into-arc': [car, [ARENA.radius - HALF_WIDTH - 0.001, 0, 0], 0],
  'pellet-square-on': [pellet, [0.5, 0, 0], 90],
  'pellet-hugging-into-arc': [pellet, [ARENA.radius - 0.004, 0, 0], 0],
};
const BLADES = {
  'blade-square-on': [blade, [0.5, 0, 0], 90],
  'blade-20-degrees': [blade, [1.5, 0, 1.5], 20],
  'tilted-sheet-45-degrees': [slider(sheet.collider, 0.00051, sheet.flat), [0.5, 0, 1], 45],
};

export function shoot(random, [addShot, from, degrees], speed, arena) {
  const scene = createScene({ frames: 30 });
  const planes = addArena(scene, arena);
  const at = add(from, [0.0004 * random(), 0, 0.2 * random()]);
  const bodies = addShot(scene, at, toward(degrees + 0.1 * random()), speed);
  // A square-on shot has to get to the wall, and any other has to carry on into the bend.
  const arrived = ([x, , z]) => (degrees === 90 ? x > 0.75 * ARENA.radius : z < -ARENA.straight / 2);
  const measure = (trace) => ({
    escaped: escaped(trace, bodies, planes),
    sink_mm: sinkMm(scene, trace, bodies, planes),
    hinge_gap_mm: jointGapMm(scene, trace),
    speed_gain_percent: 100 * (largest(trace.slice(0, 8).map((frame) => length(frame[bodies[0]].velocity))) / speed - 1),
    never_arrived: trace.some((frame) => arrived(frame[bodies[0]].position)) ? 0 : 1,
  });
  return { scene, measure };
}

const volley = (shots, starts, arena) => (random) =>
  Object.fromEntries(
    Object.entries(shots).flatMap(([name, shot]) =>
      SPEEDS.flatMap((speed) => range(starts).map((i) => [`${name}-${speed}mps-${i}`, shoot(random, shot, speed, arena)])),
    ),
  );

const limits = { escaped: 0, sink_mm: 2, hinge_gap_mm: 0.2, speed_gain_percent: 2, never_arrived: 0 };
export const wallGuard = { about: '15 shots at 30, 60 and 120 m/s from 7 starts each stay in', limits, cases: volley(SHOTS, STARTS) };
export const bladeGuard = { about: 'thin bodies lying on the floor stop at a wall of the same piece group', limits, cases: volley(BLADES, STARTS) };
export const backFaces = { about: 'a mesh stops bodies from behind as well', limits, cases: volley(SHOTS, 1, { inside_out: true }) };

function ride(random, speed) {
  const scene = createScene({ frames: 12 });
  const planes = addArena(scene);
  for (const piece of scene.bodies[0].colliders) {
    piece.friction = 0;
  }
  const [ball] = pellet(scene, [ARENA.radius - 0.004, 0, 0.2 * random()], toward(0), speed);
  const measure = (trace) => ({
    escaped: escaped(trace, [ball], planes),
    cut_frames_percent: cutFramesPercent(trace, [ball]),
    speed_loss_percent: 100 * (1 - groundSpeed(trace, ball, 0) / speed),
  });
  return { scene, measure };
}

export const wallRide = {
  about: 'a frictionless ball follows a faceted bend and loses only what the facets take',
  limits: { escaped: 0, cut_frames_percent: 0, speed_loss_percent: 30 },
  cases: (random) => Object.fromEntries(SPEEDS.map((speed) => [`${speed}mps`, ride(random, speed)])),
};
