// A track cut into pieces drives like the same track in one. The two are run apart, at the same coordinates: a car that
// scrapes round a bend is chaotic, and would turn the rounding of any offset between them into centimetres.
import { HALF_WIDTH, addCar } from '../lib/car.mjs';
import { DEGREE, Y, add, dot, largest, length, mean, range, rotate, sub, turn } from '../lib/math.mjs';
import { GROUND, escaped } from '../lib/measure.mjs';
import { addBody, createScene, mesh, quad } from '../lib/scene.mjs';

const CELL = 0.25;
const PIECE = 0.5;
const WALL_HEIGHT = 0.1;
const FLOOR = { friction: 0.8, group: 1 };
const WALL = { friction: 0.1, group: 2 };

const floor = () =>
  range(32 * 40).flatMap((i) => {
    const corner = (x, z) => [CELL * ((i % 32) + x) - 5, 0, CELL * (Math.floor(i / 32) + z) - 5.5];
    return quad(corner(0, 0), corner(0, 1), corner(1, 1), corner(1, 0));
  });

function wallAlong(line) {
  const up = (point) => add(point, [0, WALL_HEIGHT, 0]);
  return line.slice(1).flatMap((point, i) => quad(line[i], up(line[i]), up(point), point));
}

/** Gives each triangle to the cell that holds its centroid. */
function cut(triangles) {
  const cells = new Map();
  for (const triangle of triangles) {
    const key = [0, 2].map((axis) => Math.floor(mean(triangle.map((point) => point[axis])) / PIECE)).join();
    cells.set(key, [...(cells.get(key) ?? []), triangle]);
  }
  return [...cells.values()];
}

const straight = (metres) => range(metres / CELL + 1).map((i) => [0, 0, 1 - CELL * i]);
const arc = range(24).map((i) => ((i + 1) * Math.PI) / 24).map((a) => [Math.cos(a) - 1, 0, -Math.sin(a)]);

/** The wall starts along -Z at x = 0. The car starts `gap` from it, and heads `degrees` toward it. */
function compare(random, { line, gap, degrees }) {
  const forward = rotate(turn(Y, -degrees * DEGREE), [0, 0, -1]);
  const at = [-HALF_WIDTH - gap, 0, 0.5 + 0.1 * random()];
  const [whole, pieces] = [(triangles) => [triangles], cut].map((divide) => {
    const scene = createScene({ frames: 120 });
    const meshes = (triangles, surface) => divide(triangles).map((piece) => mesh(piece, surface));
    addBody(scene, 'fixed', [...meshes(floor(), FLOOR), ...meshes(wallAlong(line), WALL)]);
    return { scene, car: addCar(scene, { at, forward, speed: 2.5, launch: 2.5 }).chassis };
  });
  const measure = (trace, control) => {
    const pairs = trace.map((frame, i) => [control[i][whole.car], frame[pieces.car]]);
    const cosine = ([a, b]) => Math.abs(dot(a.rotation, b.rotation) + a.rotation[3] * b.rotation[3]);
    return {
      apart_mm: 1000 * largest(pairs.map(([a, b]) => length(sub(a.position, b.position)))),
      apart_degrees: largest(pairs.map((pair) => (2 * Math.acos(Math.min(cosine(pair), 1))) / DEGREE)),
      escaped: escaped(trace, [pieces.car], GROUND),
    };
  };
  return { scene: pieces.scene, control: whole.scene, measure };
}

export const cutTrack = {
  about: 'a car takes the same path on a cut track as on the same track in one piece',
  limits: { apart_mm: 20, apart_degrees: 1, escaped: 0 },
  cases: (random) => ({
    'wall-at-10-degrees': compare(random, { line: straight(7), gap: 0.1, degrees: 10 }),
    'wall-at-45-degrees': compare(random, { line: straight(7), gap: 0.3, degrees: 45 }),
    'off-the-end-of-a-wall': compare(random, { line: straight(2), gap: 0.02, degrees: 5 }),
    'round-an-arc': compare(random, { line: [...straight(1), ...arc], gap: 0.002, degrees: 0 }),
    // The left wheels run on the line between two columns of pieces.
    'along-a-cell-line': compare(random, { line: straight(7), gap: PIECE - 0.03 - HALF_WIDTH, degrees: 0 }),
  }),
};
