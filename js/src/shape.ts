import * as abi from './generated/abi.js';
import { refuse, u32 } from './native/codec.js';
import type { Native, Options } from './native/link.js';
import type { Pointer } from './native/memory.js';

/** Capsules and cylinders lie along local Y. `points` holds x, y and z for each point. */
export type ConvexShape =
  | { type: 'sphere'; radius: number }
  | { type: 'capsule'; radius: number; halfHeight: number }
  | { type: 'box'; half: abi.Vec3 }
  | { type: 'cylinder'; radius: number; halfHeight: number }
  | { type: 'hull'; points: ArrayLike<number> };

/** A mesh has two sides and no thickness, and is for fixed and kinematic bodies. `indices` holds three a triangle. */
export type Shape = ConvexShape | { type: 'mesh'; points: ArrayLike<number>; indices: ArrayLike<number> };

function countTriples(values: ArrayLike<number> | undefined, name: string): number {
  if (values === undefined || values.length % 3 !== 0) {
    refuse(name, 'a flat array of numbers in threes', values);
  }
  return values.length / 3;
}

function placeIndices(native: Native, indices: ArrayLike<number>): Pointer {
  return indices instanceof Uint32Array
    ? native.memory.copyIn(indices)
    : native.placeAll(u32, Array.from(indices), 'shape.indices');
}

/** The shape as C wants it, with its arrays in scratch space. */
export function lowerShape(native: Native, shape: Shape | undefined): Options<abi.Shape> {
  if (shape?.type === undefined) {
    refuse('shape', 'an object with a type', shape);
  }
  if (shape.type !== 'hull' && shape.type !== 'mesh') {
    return shape;
  }
  const pointCount = countTriples(shape.points, 'shape.points');
  const cloud = { type: shape.type, pointCount, points: native.memory.copyIn(Float64Array.from(shape.points)) };
  if (shape.type === 'hull') {
    return cloud;
  }
  const triangleCount = countTriples(shape.indices, 'shape.indices');
  return { ...cloud, triangleCount, indices: placeIndices(native, shape.indices) };
}

export function placeShape(native: Native, shape: Shape): Pointer {
  return native.define(abi.Shape, native.c.defaultColliderDef().shape, lowerShape(native, shape), 'shape');
}

/** A copy of one of C's shapes. */
export function liftShape(native: Native, shape: abi.Shape): Shape {
  const { type, radius, halfHeight, half } = shape;
  const points = () => native.memory.copyDoubles(shape.points, 3 * shape.pointCount);
  switch (type) {
    case 'sphere':
      return { type, radius };
    case 'capsule':
    case 'cylinder':
      return { type, radius, halfHeight };
    case 'box':
      return { type, half };
    case 'hull':
      return { type, points: points() };
    case 'mesh': {
      const bytes = native.memory.copyOut(shape.indices, 3 * shape.triangleCount * u32.size);
      return { type, points: points(), indices: new Uint32Array(bytes.buffer) };
    }
  }
}
