// Closed vessels of no thickness, with bodies that fly about in them or pour into them.
import { gainPercent } from '../lib/energy.mjs';
import { DEGREE, add, cross, dot, range, scale, smallest, sub, toLocal, turn, unit } from '../lib/math.mjs';
import { overlapMm } from '../lib/measure.mjs';
import { addBody, box, createScene, cylinder, mesh, quad, sphere } from '../lib/scene.mjs';

/** A closed surface round Y; the outline is [radius, height] from the bottom up, and `swell` scales each meridian. */
function lathe(outline, sides, swell = () => 1) {
  const at = ([radius, y], i) => {
    const [angle, r] = [(360 * DEGREE * (i % sides)) / sides, radius * swell(i % sides)];
    return [r * Math.cos(angle) + 0, y, r * Math.sin(angle) + 0];
  };
  const band = (lower, upper) => range(sides).flatMap((i) => quad(at(lower, i), at(lower, i + 1), at(upper, i + 1), at(upper, i)));
  return outline.slice(1).flatMap((upper, j) => band(outline[j], upper)).filter((corners) => new Set(corners.map(String)).size === 3);
}

function wedge(random) {
  const corners = [[0, -0.5 / Math.tan((9 + 6 * random()) * DEGREE)], [0.5, 1], [-0.5, 1]];
  const at = (i, z) => [...corners[i % 3], z];
  return [...range(3).flatMap((i) => quad(at(i, -1), at(i + 1, -1), at(i + 1, 1), at(i, 1))), ...[-1, 1].map((z) => range(3).map((i) => at(i, z)))];
}

const VESSELS = {
  star: () => lathe([[0, -1], [1, -1], [1, 1], [0, 1]], 10, (i) => (i % 2 ? 0.55 : 1.2)),
  funnel: (random) => lathe([[0, -3.5 + 2.5 * random()], [1, 0], [1, 1], [0, 1]], 8),
  hourglass: () => lathe([[0, -1], [1, -1], [0.12, 0], [1, 1], [0, 1]], 12),
  wedge,
};

/** By the parity of a slanted ray's crossings. */
function encloses(triangles, point) {
  const ray = [0.3711, 0.5903, 0.7177];
  const crosses = (corners) => {
    const [a, b, c] = corners.map((corner) => sub(corner, point));
    const side = Math.sign(dot(cross(a, b), c));
    return [[a, b], [b, c], [c, a]].every(([u, v]) => Math.sign(dot(cross(u, v), ray)) === side);
  };
  return triangles.filter(crosses).length % 2 === 1;
}

/** Up to four bodies fly about in a closed vessel of no thickness, which stands still or spins. */
function vessel(random, shape, spinning) {
  const pick = (choices) => choices[Math.floor((choices.length * (random() + 1)) / 2)];
  const anyWay = () => unit([random(), random(), random()]);
  const [scene, surface] = [createScene({ frames: 90 }), { restitution: pick([0, 0.8, 1]), friction: pick([0, 0.3, 0.8]) }];
  const triangles = VESSELS[shape](random).map((corners) => corners.map((corner) => scale(corner, 0.15)));
  const shell = addBody(scene, spinning ? 'kinematic' : 'fixed', [mesh(triangles, surface)], spinning ? { spin: scale(anyWay(), 15 + 10 * random()) } : {});
  const bodies = range(pick([1, 2, 4])).map((i) => {
    const [size, solid] = [0.004 + 0.002 * random(), { mass: 0.005 * 3 ** random(), ...surface }];
    const collider = pick([sphere(size, solid), box([size, size / 2, size / 3], solid), cylinder(size, size / 2, solid)]);
    const position = add([0, 0.11, 0.025 * i - 0.04], scale(anyWay(), 0.002));
    return addBody(scene, 'dynamic', [collider], { position, rotation: turn(anyWay(), 3 * random()), velocity: scale(anyWay(), pick([1, 3, 10])) });
  });
  const outside = (frame) => bodies.some((body) => !encloses(triangles, toLocal(frame[shell], frame[body].position)));
  const floor = smallest(triangles.flat().map((corner) => corner[1]));
  return { scene, measure: (trace) => ({ escaped: trace.some(outside) ? 1 : 0, ...(!spinning && { gain_percent: gainPercent(scene, trace, floor) }) }) };
}

export const vessels = {
  about: 'random bodies stay inside closed vessels, and gain no energy in those that stand still',
  limits: { escaped: 0, gain_percent: 1 },
  cases: (random) =>
    Object.fromEntries(Object.keys(VESSELS).flatMap((shape) => range(24).map((i) => [`${shape}-${i % 2 ? 'spinning' : 'fixed'}-${i >> 1}`, vessel(random, shape, i % 2)]))),
};

/** 300 marbles pour into a closed funnel. */
function marbles(random) {
  const [scene, surface] = [createScene({ frames: 150 }), { restitution: 0.5, friction: 0.3 }];
  addBody(scene, 'fixed', [mesh(lathe([[0, -0.1], [0.02, -0.1], [0.15, 0], [0.15, 0.6], [0, 0.6]], 24), surface)]);
  const place = (i) => [0.02 * (i % 7) - 0.06 + 0.001 * random(), 0.1 + 0.02 * Math.floor(i / 49), 0.02 * (Math.floor(i / 7) % 7) - 0.06 + 0.001 * random()];
  const balls = range(300).map((i) => addBody(scene, 'dynamic', [sphere(0.008, { mass: 0.005, ...surface })], { position: place(i) }));
  return { scene, measure: (trace) => ({ overlap_mm: overlapMm(trace, balls, 0.016), gain_percent: gainPercent(scene, trace, -0.1) }) };
}

export const pouring = {
  about: 'marbles pour into a funnel',
  timed: true,
  limits: { overlap_mm: 0.6, gain_percent: 1 },
  cases: (random) => ({ '300-marbles': marbles(random) }),
};
