// Eight cars, 600 frames: the work that is timed.
import { WHEEL_RADIUS, addCar } from '../lib/car.mjs';
import { addArena, addCircuit } from '../lib/ground.mjs';
import { jointGapMm } from '../lib/joints.mjs';
import { Y, cross, dot, length, mean, range, smallest, sub, turn, unit } from '../lib/math.mjs';
import { cutFramesPercent, errorPercent, escaped, overlapMm, sinkMm } from '../lib/measure.mjs';
import { FRAME_S, addBody, box, createScene, cylinder, sphere } from '../lib/scene.mjs';

const UP_TO_SPEED = 120;
const CAR_CLEARANCE = 0.06;

/** A point in its lane's terms: metres sideways of the lane's middle, metres above its floor, and the way forward. */
function locate(circuit, track, lane, point) {
  let angle = Math.atan2(-point[2], point[0]);
  for (let i = 0; i < 8; i++) {
    angle += (0.8 * dot(sub(point, circuit.at(angle, 0)), circuit.along(angle))) / track.radius;
  }
  const [offset, forward] = [sub(point, circuit.at(angle, circuit.laneOffset(lane))), circuit.along(angle)];
  return { point, forward, sideways: Math.abs(dot(offset, unit(cross(forward, Y)))), height: offset[1] };
}

function forwardSpeed(path) {
  return mean(path.slice(1).map(({ point }, i) => dot(sub(point, path[i].point), path[i].forward))) / FRAME_S;
}

export function race(random, track, { speed, abreast, cars: count = 8 }) {
  const scene = createScene({ frames: 600 });
  const circuit = addCircuit(scene, track);
  const cars = range(count).map((i) => {
    const [row, slot] = [Math.floor(i / abreast), i % abreast];
    const lane = slot % track.lanes;
    const offset = track.lanes > 1 ? circuit.laneOffset(lane) : (slot - (abreast - 1) / 2) * 0.18;
    const angle = -(0.25 * row) / track.radius;
    const asked = speed * (1 + 0.05 * random());
    return { lane, asked, ...addCar(scene, { at: circuit.at(angle, offset), forward: circuit.along(angle), speed: asked }) };
  });
  const measure = (trace) => {
    const chassis = cars.map((car) => car.chassis);
    const paths = cars.map((car) => trace.map((frame) => locate(circuit, track, car.lane, frame[car.chassis].position)));
    const astray = ({ sideways, height }) => sideways > track.laneWidth / 2 || height < 0 || height > 0.3;
    return {
      cars_lost: paths.filter((path) => path.some(astray)).length,
      speed_error_percent: errorPercent(mean(paths.map((path, i) => forwardSpeed(path.slice(UP_TO_SPEED)) / cars[i].asked)), 1),
      cut_frames_percent: cutFramesPercent(trace, chassis),
      sink_mm: 1000 * (WHEEL_RADIUS - smallest(paths.flat().map(({ height }) => height))),
      overlap_mm: overlapMm(trace, chassis, CAR_CLEARANCE),
      hinge_gap_mm: jointGapMm(scene, trace),
    };
  };
  return { scene, measure };
}

export const TRACKS = {
  lanes: { radius: 3, hill: 0.2, lanes: 4, laneWidth: 0.115, wallHeight: 0.05, cell: 0.125 },
  open: { radius: 8, hill: 0.6, lanes: 1, laneWidth: 0.5, wallHeight: 0.1, cell: 0.25 },
  dense: { radius: 8, hill: 0.6, lanes: 1, laneWidth: 0.5, wallHeight: 0.1, cell: 0.025 },
};

export const racing = {
  about: 'eight cars lap three circuits',
  timed: true,
  limits: { cars_lost: 0, speed_error_percent: 5, cut_frames_percent: 0.4, sink_mm: 1, overlap_mm: 0, hinge_gap_mm: 0.2 },
  cases: (random) => ({
    lanes: race(random, TRACKS.lanes, { speed: 4, abreast: 4 }),
    open: race(random, TRACKS.open, { speed: 2.5, abreast: 1 }),
    dense: race(random, TRACKS.dense, { speed: 2.5, abreast: 1 }),
  }),
};

export function heap(random, count) {
  const scene = createScene({ frames: 300 });
  const planes = addArena(scene, { height: 1 });
  const shapes = [box([0.02, 0.01, 0.015], { mass: 0.02 }), cylinder(0.013, 0.01, { mass: 0.01 }), sphere(0.012, { mass: 0.005 })];
  const side = Math.ceil(Math.sqrt(count / 4));
  const bodies = range(count).map((i) => {
    const [x, z] = [i % side, Math.floor(i / side) % side].map((n) => 0.06 * (n - side / 2) + 0.002 * random());
    const state = { position: [x, 0.04 + 0.06 * Math.floor(i / side ** 2), z], rotation: turn([random(), random(), 1], 3 * random()) };
    return addBody(scene, 'dynamic', [shapes[i % 3]], state);
  });
  const measure = (trace) => ({
    escaped: escaped(trace, bodies, planes),
    sink_mm: sinkMm(scene, trace, bodies, planes),
    overlap_mm: overlapMm(trace.filter((_, frame) => frame % 5 === 0), bodies, 0.02),
    mean_final_height_mm: 1000 * mean(bodies.map((body) => trace.at(-1)[body].position[1])),
    mean_final_speed_mps: mean(bodies.map((body) => length(trace.at(-1)[body].velocity))),
  });
  return { scene, measure };
}

export const debris = {
  about: 'loose boxes, cylinders and balls fall in a heap',
  timed: true,
  limits: { escaped: 0, sink_mm: 2, overlap_mm: 2, mean_final_height_mm: 40, mean_final_speed_mps: 0.15 },
  cases: (random) => ({ '64-bodies': heap(random, 64), '640-bodies': heap(random, 640) }),
};
