// Builds scene files (format: README.md).
export const FRAME_S = 1 / 60;
export const GRAVITY = 9.81;

export function createScene({ frames, gravity = [0, -GRAVITY, 0] }) {
  return { format: 'chicane-scene', version: 1, frames, gravity, bodies: [], hinges: [] };
}

/** Adds a body and returns its index. */
export function addBody(scene, type, colliders, state = {}) {
  return scene.bodies.push({ type, ...state, colliders }) - 1;
}

const surface = { friction: 0.5, restitution: 0 };
export const sphere = (radius, more) => ({ shape: 'sphere', radius, ...surface, ...more });
export const capsule = (radius, half_height, more) => ({ shape: 'capsule', radius, half_height, ...surface, ...more });
export const box = (half, more) => ({ shape: 'box', half, ...surface, ...more });
export const cube = (half, more) => box([half, half, half], more);
export const cylinder = (radius, half_height, more) => ({ shape: 'cylinder', radius, half_height, ...surface, ...more });
export const hull = (points, more) => ({ shape: 'hull', points: points.flat(), ...surface, ...more });

/** A zero-thickness mesh from triangles, each three points wound counter-clockwise about its front. */
export function mesh(triangles, more) {
  return { shape: 'mesh', ...weld(triangles), ...surface, ...more };
}

export function weld(triangles) {
  const known = new Map();
  const vertices = [];
  const indices = triangles.flat().map((point) => {
    const snapped = point.map((x) => Math.round(x * 1e6) / 1e6 + 0);
    const key = snapped.join();
    if (!known.has(key)) {
      known.set(key, vertices.push(...snapped) / 3 - 1);
    }
    return known.get(key);
  });
  return { vertices, indices };
}

export const triples = (flat) => Array.from({ length: flat.length / 3 }, (_, i) => flat.slice(3 * i, 3 * i + 3));
export const quad = (a, b, c, d) => [[a, b, c], [a, c, d]];

export function trianglesOf({ vertices, indices }) {
  const points = triples(vertices);
  return triples(indices).map((corners) => corners.map((i) => points[i]));
}

/** For each body, the index of the root of its hinge tree. */
export function rootsOf(scene) {
  const roots = scene.bodies.map((_, i) => i);
  for (const { parent, child } of scene.hinges) {
    roots[child] = roots[parent];
  }
  return roots;
}
