// What a bake costs, on three models that load different stages: welding, buried faces and seams.
import { spawnSync } from 'node:child_process';
import { range } from '../proving/lib/math.mjs';
import { joinGlb } from '../tests/support/glb.mjs';

function model(points, indices, places) {
  const [positions, corners] = [Float32Array.from(points.flat()), Uint32Array.from(indices)].map(({ buffer }) => Buffer.from(buffer));
  const route = range(200).map((order) => ({
    translation: [5 + 4 * Math.cos(order / 31.8), 0, 5 - 4 * Math.sin(order / 31.8)],
    rotation: [0, Math.sin(order / 63.6), 0, Math.cos(order / 63.6)],
    extras: { role: 'route', order },
  }));
  const json = {
    asset: { version: '2.0' },
    nodes: [...places.map((translation) => ({ mesh: 0, translation })), ...route],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: 'VEC3', count: points.length },
      { bufferView: 0, byteOffset: positions.length, componentType: 5125, type: 'SCALAR', count: indices.length },
    ],
    bufferViews: [{ buffer: 0, byteLength: positions.length + corners.length }],
    buffers: [{ byteLength: positions.length + corners.length }],
  };
  return joinGlb({ json, binary: Buffer.concat([positions, corners]) });
}

const grid = (side, at) => range(side * side).map((i) => at(i % side, Math.floor(i / side)));
const quad = ([a, b, c, d]) => [a, b, c, a, c, d];
const BOX = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]].flatMap(quad);

export const MODELS = {
  terrain(triangles) {
    const side = Math.floor(Math.sqrt(triangles / 2));
    const points = grid(side + 1, (x, z) => [0.05 * x, 0.02 * Math.sin(x / 5) * Math.cos(z / 7), 0.05 * z]);
    const cell = (x, z) => quad([0, side + 1, side + 2, 1].map((step) => z * (side + 1) + x + step));
    return model(points, grid(side, cell).flat(), [[0, 0, 0]]);
  },
  slabs(triangles) {
    const corners = range(8).map((i) => [0.1 * (i & 1), -0.02 + 0.01 * (i & 2), 0.025 * (i & 4)]);
    return model(corners, BOX, grid(Math.floor(Math.sqrt(triangles / 12)), (x, z) => [0.1 * x, 0, 0.1 * z]));
  },
  shards(triangles) {
    const shard = (x, z) => [[0, 0], [0, 0.8], [0.8, 0]].map(([u, v]) => [0.03 * (x + u), 0.001 * ((x * z) % 7), 0.03 * (z + v)]);
    const points = grid(Math.floor(Math.sqrt(triangles)), shard).flat();
    return model(points, range(points.length), [[0, 0, 0]]);
  },
};

/** Seconds, and peak megabytes as GNU time gives them. */
export function costOf(program, words) {
  const start = performance.now();
  const { status, stderr } = spawnSync('time', ['-f', '%M', program, ...words], { encoding: 'utf8' });
  if (status !== 0) {
    throw new Error(`${program} ${words.join(' ')}: ${stderr}`);
  }
  return { seconds: (performance.now() - start) / 1e3, megabytes: stderr.trim().split('\n').at(-1) * 1.024e-3 };
}
