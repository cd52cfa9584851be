import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { ChicaneError } from 'chicane';

export const root = new URL('../../', import.meta.url);
export const trackSource = (name) => readFileSync(new URL(`assets/tracks/${name}.glb`, root));

export const vec = (x = 0, y = 0, z = 0) => ({ x, y, z });
export const at = (x, y, z) => ({ position: vec(x, y, z), rotation: { x: 0, y: 0, z: 0, w: 1 } });
export const range = (count) => Array.from({ length: count }, (_, i) => i);

export const RADIUS = 0.01;
export const BALL = { shape: { type: 'sphere', radius: RADIUS }, mass: 0.005 };
export const FLOOR = { type: 'mesh', points: [-9, 0, -9, -9, 0, 9, 9, 0, 9, 9, 0, -9], indices: [0, 1, 2, 0, 2, 3] };

export function near(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

export function refuses(call, code, message = /./) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof ChicaneError, error);
    assert.match(error.message, message);
    assert.equal(error.code, code, error.message);
    return true;
  });
}

/** The world of whatever `describe` adds. The builder and the model are gone when it returns. */
export function worldOf(chicane, describe, settings) {
  const builder = chicane.createBuilder(settings);
  describe(builder);
  const model = builder.build();
  const world = model.createWorld();
  builder.dispose();
  model.dispose();
  return world;
}

/** Body 0 is a floor, and the others are balls in a row above it. */
export function ballsOverFloor(chicane, count, height = 0.1) {
  return worldOf(chicane, (builder) => {
    builder.addCollider(builder.addBody({ type: 'fixed' }), { shape: FLOOR });
    for (const i of range(count)) {
      builder.addCollider(builder.addBody({ position: vec(0.05 * i, height, 0.5) }), BALL);
    }
  });
}

export const run = (world, frames) => range(frames).map(() => world.step());
