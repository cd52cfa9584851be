// Any shape, spin and angle, at up to 120 m/s, inside the closed arena.
import { addCar } from '../lib/car.mjs';
import { ARENA, addArena } from '../lib/ground.mjs';
import { DEGREE, range, scale, turn, unit } from '../lib/math.mjs';
import { escaped, sinkMm } from '../lib/measure.mjs';
import { addBody, box, capsule, createScene, cylinder, hull, sphere } from '../lib/scene.mjs';

const between = (random, low, high) => low * (high / low) ** ((random() + 1) / 2);
const size = (random) => between(random, 0.0005, 0.04);
const direction = (random) => unit([random(), random(), random()]);

/** Mirrored through the origin, which is therefore its centroid. */
function rock(random, more) {
  const half = range(3).map(() => size(random));
  const corners = [[1, 0, 0], [0, 1, 0], [0, 0, 1], ...range(4).map(() => direction(random))].map((p) => p.map((x, axis) => x * half[axis]));
  return hull([...corners, ...corners.map((p) => scale(p, -1))], more);
}

const SHAPES = {
  sphere: (random, more) => sphere(size(random), more),
  capsule: (random, more) => capsule(size(random), size(random), more),
  box: (random, more) => box(range(3).map(() => size(random)), more),
  cylinder: (random, more) => cylinder(size(random), size(random), more),
  hull: rock,
};
export const KINDS = [...Object.keys(SHAPES), 'car'];

function addShot(scene, random, kind) {
  const position = [0.85 * ARENA.radius * random(), ARENA.height / 2 + 0.05 * random(), 0.5 * ARENA.straight * random()];
  const speed = 120 * Math.sqrt((random() + 1) / 2);
  const velocity = scale(unit([random(), random() * between(random, 0.01, 1), random()]), speed);
  if (kind === 'car') {
    const { bodies } = addCar(scene, { at: position, forward: unit([random(), 0, random()]), speed, launch: speed });
    bodies.forEach((body) => Object.assign(scene.bodies[body], { velocity }));
    return bodies;
  }
  const surface = { mass: between(random, 0.001, 0.2), friction: Math.abs(random()), restitution: Math.max(0, random()) };
  const rotation = turn(direction(random), 180 * DEGREE * random());
  const spin = scale(direction(random), between(random, 1, 5000));
  return [addBody(scene, 'dynamic', [SHAPES[kind](random, surface)], { position, rotation, velocity, spin })];
}

export function randomShot(random, kind) {
  const scene = createScene({ frames: 20 });
  const planes = addArena(scene, { inside_out: random() < 0 });
  const bodies = addShot(scene, random, kind);
  return { scene, measure: (trace) => ({ escaped: escaped(trace, bodies, planes), sink_mm: sinkMm(scene, trace, bodies, planes) }) };
}

export const randomShots = {
  about: 'random shapes, spins and angles at up to 120 m/s stay in',
  limits: { escaped: 0, sink_mm: 2 },
  cases: (random) => Object.fromEntries(range(8).flatMap((i) => KINDS.map((kind) => [`${kind}-${i}`, randomShot(random, kind)]))),
};
