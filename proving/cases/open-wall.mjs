// With no lid, a body may go over a wall. That is counted apart from going through it.
import { add, range } from '../lib/math.mjs';
import { GRAVITY, addBody, createScene, mesh, quad } from '../lib/scene.mjs';
import { blade, car, pellet, toward } from './walls.mjs';

const HEIGHT = 0.05;
const LENGTH = 40;
// The chassis only nearly follows the parabola of its car's centre of mass.
const TRACING_ERROR = 0.005;

/** Nothing lies beyond the wall at x = 0, so the flight can be traced back to its height there. Null if it never crosses. */
function crossingHeight(trace, body) {
  const beyond = trace.map((frame) => frame[body]).find(({ position }) => position[0] > 0.001);
  if (!beyond) {
    return null;
  }
  const ago = Math.min(beyond.position[0] / Math.abs(beyond.velocity[0]), 1 / 60);
  return beyond.position[1] - beyond.velocity[1] * ago - (GRAVITY * ago ** 2) / 2;
}

function shoot(random, addShot, degrees, speed, climb = 0) {
  const scene = createScene({ frames: 20 });
  const edge = (i, x, y) => [x, y, LENGTH / 2 - i];
  const strip = (from, to, friction) => (i) => mesh(quad(edge(i, ...from), edge(i, ...to), edge(i + 1, ...to), edge(i + 1, ...from)), { friction, group: 1 });
  addBody(scene, 'fixed', [...range(LENGTH).map(strip([-LENGTH, 0], [0, 0], 0.8)), ...range(LENGTH).map(strip([0, 0], [0, HEIGHT], 0.1))]);
  const [body] = addShot(scene, [-0.7 + 0.2 * random(), 0, LENGTH / 2 - 2 + random()], toward(degrees + random()), speed);
  scene.bodies[body].velocity = add(scene.bodies[body].velocity, [0, climb * speed, 0]);
  const measure = (trace) => {
    const height = crossingHeight(trace, body);
    const over = height !== null && height >= HEIGHT - TRACING_ERROR;
    return { went_through: height !== null && !over ? 1 : 0, went_over: over ? 1 : 0, stopped_in_the_air: climb && !over ? 1 : 0 };
  };
  return { scene, measure };
}

export const openWall = {
  about: 'what hits a 5 cm wall with no lid stays in or goes over, and never through',
  limits: { went_through: 0, went_over: 1, stopped_in_the_air: 0 },
  cases: (random) =>
    Object.fromEntries(
      [30, 60, 120].flatMap((speed) => [
        ...Object.entries({ car, pellet, blade }).flatMap(([name, shot]) => [90, 45].map((degrees) => [`${name}-${degrees}-degrees-${speed}mps`, shoot(random, shot, degrees, speed)])),
        [`pellet-lobbed-${speed}mps`, shoot(random, pellet, 90, speed, 0.15)],
      ]),
    ),
};
