// What the in-process peers share: the timed loop and their preferred view of the geometry.
import { quantile, range } from '../lib/math.mjs';
import { trianglesOf, weld } from '../lib/scene.mjs';

/** Peers have no piece groups, so they get each body's pieces welded into one mesh per material. */
export function mergedColliders(body) {
  const meshes = new Map();
  for (const piece of body.colliders.filter((c) => c.shape === 'mesh')) {
    const key = `${piece.friction} ${piece.restitution}`;
    if (!meshes.has(key)) {
      meshes.set(key, []);
    }
    meshes.get(key).push(piece);
  }
  const merged = [...meshes.values()].map((pieces) => ({ ...pieces[0], ...weld(pieces.flatMap(trianglesOf)) }));
  return [...body.colliders.filter((c) => c.shape !== 'mesh'), ...merged];
}

function microseconds(work) {
  const start = performance.now();
  work();
  return 1000 * (performance.now() - start);
}

/** Steps `world` through the scene. Only the engine's own calls are timed. */
export function simulate(scene, world) {
  const trace = [world.read()];
  const times = range(scene.frames).map(() => {
    const time = microseconds(world.step);
    trace.push(world.read());
    return time;
  });
  let saved;
  const save_us = quantile(range(5).map(() => microseconds(() => (saved = world.save()))), 0.5);
  const restore_us = quantile(range(5).map(() => microseconds(() => world.restore(saved))), 0.5);
  const cost = { step_p50_us: quantile(times, 0.5), step_p95_us: quantile(times, 0.95), snapshot_bytes: saved.length, save_us, restore_us };
  world.free();
  return { trace, cost };
}
