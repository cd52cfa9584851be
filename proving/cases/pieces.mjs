// A track cut into pieces drives like the same track in one. Both lie in one scene, one above the other.
import { HALF_WIDTH, addCar } from '../lib/car.mjs';
import { DEGREE, Y, add, dot, largest, length, mean, range, rotate, sub, turn } from '../lib/math.mjs';
import { escaped } from '../lib/measure.mjs';
import { addBody, createScene, mesh, quad } from '../lib/scene.mjs';

const ABOVE = [0, 2, 0];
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
  const scene = createScene({ frames: 120 });
  const forward = rotate(turn(Y, -degrees * DEGREE), [0, 0, -1]);
  const at = [-HALF_WIDTH - gap, 0, 0.5 + 0.1 * random()];
  const cars = [(triangles) => [triangles], cut].map((divide, storey) => {
    const position = ABOVE.map((x) => x * storey);
    const pieces = (triangles, surface) => divide(triangles).map((piece) => mesh(piece, surface));
    addBody(scene, 'fixed', [...pieces(floor(), FLOOR), ...pieces(wallAlong(line), WALL)], { position });
    return addCar(scene, { at: add(at, position), forward, speed: 2.5, launch: 2.5 }).chassis;
  });
  const measure = (trace) => {
    const pairs = trace.map((frame) => cars.map((car) => frame[car]));
    const cosine = ([a, b]) => Math.abs(dot(a.rotation, b.rotation) + a.rotation[3] * b.rotation[3]);
    return {
      apart_mm: 1000 * largest(pairs.map(([a, b]) => length(sub(add(a.position, ABOVE), b.position)))),
      apart_degrees: largest(pairs.map((pair) => (2 * Math.acos(Math.min(cosine(pair), 1))) / DEGREE)),
      escaped: escaped(trace, [cars[1]], [{ normal: Y, offset: ABOVE[1] }]),
    };
  };
  return { scene, measure };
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
