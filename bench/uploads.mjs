#!/usr/bin/env node
// Costly cars and tracks that are within every limit, as a player could upload them. As a program, it writes them into a folder.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { randomSource, range } from '../proving/lib/math.mjs';
import { joinGlb } from '../tests/support/glb.mjs';

const turn = (axis, angle) => [...range(3).map((i) => (i === axis ? Math.sin(angle / 2) : 0)), Math.cos(angle / 2)];
const between = (random, low, high) => low + ((high - low) * (random() + 1)) / 2;
const corners = (x, z) => [[-x, 0, -z], [x, 0, -z], [-x, 0, z], [x, 0, z]];
const bar = (half, mass = 0.0001) => ({ shape: 'box', half, mass });
const spokes = (count, axis, half) => range(count).map((i) => ({ ...bar(half), rotation: turn(axis, (Math.PI * i) / count) }));

const CHASSIS = { role: 'chassis', colliders: [bar([0.022, 0.009, 0.07], 0.13)] };
const HIGH_CHASSIS = { ...CHASSIS, position: [0, 0.0095, 0] };
const TYRE = { shape: 'cylinder', radius: 0.013, half_height: 0.0045, mass: 0.003 };
const ROLLERS = { role: 'roller', positions: corners(0.046, 0.068), colliders: [{ ...TYRE, radius: 0.0065, half_height: 0.002, mass: 0.001 }] };
const wheels = (...colliders) => ({ role: 'wheel', positions: corners(0.03, 0.04), colliders });
const BRICK = [CHASSIS, wheels(TYRE), ROLLERS];
const launcher = (keys) => ({ role: 'launcher', position: [0, 0.005, -0.08], reload: 0.02, ...keys });
const car = (...parts) => JSON.stringify({ format: 'chicane-car', version: 1, name: 'upload', parts });

/** A hull of 256 corners, spread over a ball by the golden angle. */
function pebble(radius, position) {
  const point = (i, y = (i + 0.5) / 128 - 1) => [Math.sqrt(1 - y * y) * Math.cos(2.39996 * i), y, Math.sqrt(1 - y * y) * Math.sin(2.39996 * i)];
  return { shape: 'hull', points: range(256).flatMap((i) => point(i).map((x) => Number((radius * x).toFixed(6)))), position, mass: 0.001 };
}

const CARS = {
  'wheel-off-centre': () => car(CHASSIS, wheels({ ...TYRE, position: [0, 5e-6, 0] }), ROLLERS),
  'cam-wheels': () => car(CHASSIS, wheels({ ...TYRE, position: [0, 0.003, 0] }), ROLLERS),
  'tiny-wheels': () => car(HIGH_CHASSIS, wheels(bar([0.001, 0.0002, 0.0002])), ROLLERS),
  'brush-wheels': () => car(CHASSIS, wheels(...spokes(30, 0, [0.004, 0.013, 0.0003])), ROLLERS),
  'centipede': () => car(HIGH_CHASSIS, {
    role: 'wheel',
    torque: 0.01,
    positions: range(23).map((i) => [i % 2 ? 0.035 : -0.035, 0, 0.011 * (i >> 1) - 0.0605]),
    colliders: spokes(5, 0, [0.002, 0.001, 0.0002]),
  }),
  'fast-blade': () => car(...BRICK, { role: 'blade', position: [0, 0.012, -0.08], speed: 3000, torque: 0.05, colliders: [bar([0.025, 0.0005, 0.004], 0.002)] }),
  'rotors': () => car(CHASSIS, wheels(TYRE), ...range(19).map((i) =>
    ({ role: 'blade', position: [0, 0.05 + 0.001 * i, 0], speed: i % 2 ? 2e4 : -2e4, torque: 1e5, colliders: spokes(6, 1, [0.15, 0.0004, 0.002]) }))),
  'tiller': () => car(...BRICK, { role: 'blade', position: [0, 0, -0.09], rotation: turn(2, Math.PI / 2), speed: 2e4, torque: 100, colliders: spokes(8, 1, [0.0135, 0.02, 0.0005]) }),
  'pebbles': () => car(...BRICK, { role: 'chassis', colliders: range(119).map((i) => pebble(0.006, [0.007 * (i % 7) - 0.021, -0.0065, 0.009 * Math.floor(i / 7) - 0.072])) }),
  'cannon': () => car(...BRICK, launcher({ speed: 500, projectile_mass: 1e4 })),
  'boulders': () => car(...BRICK, launcher({ speed: 50, projectile_radius: 1, projectile_mass: 0.001 })),
  'needles': () => car(...BRICK, launcher({ speed: 500, projectile_radius: 1e-4, projectile_mass: 1e-6 })),
};

// A mesh is a flat list of its triangles' corners.
const quad = (a, b, c, d) => [a, b, c, a, c, d];

export function box(half) {
  const at = (i) => half.map((size, axis) => ((i >> axis) & 1 ? size : -size));
  return [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]].flatMap((face) => quad(...face.map(at)));
}

function disc(radius, sectors) {
  const rim = (i) => [radius * Math.cos((2 * Math.PI * i) / sectors), 0, -radius * Math.sin((2 * Math.PI * i) / sectors)];
  return range(sectors).flatMap((i) => [[0, 0, 0], rim(i), rim(i + 1)]);
}

/** Triangles 0.3 m long and 1 mm wide, at all angles, in the lowest 2 mm over the first metre of road. */
function slivers(count, random) {
  return range(count).flatMap(() => {
    const [x, z, angle] = [between(random, -0.05, 0.05), between(random, -1.2, -0.2), between(random, 0, Math.PI)];
    const at = (along, across) => [x + along * Math.cos(angle) - across * Math.sin(angle), between(random, 0, 0.002), z + along * Math.sin(angle) + across * Math.cos(angle)];
    return [at(-0.15, 0), at(0.15, 0.0005), at(0.15, -0.0005)];
  });
}

/** Ground of 1 mm cells with bumps of 0.3 mm, over the first 0.8 m of road. */
function gravel() {
  const at = (i, j) => [0.001 * i - 0.15, 0.0003 * (1.1 + Math.sin(1.7 * i + 2.9 * j * j)), -0.2 - 0.001 * j];
  return range(300 * 800).flatMap((n) => {
    const [i, j] = [n % 300, Math.floor(n / 300)];
    return quad(at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1));
  });
}

const ROAD = { name: 'road', mesh: quad([-0.2, 0, 3], [0.2, 0, 3], [0.2, 0, -3], [-0.2, 0, -3]) };
const WALLS = { name: 'walls', extras: { role: 'wall' }, mesh: [-0.2, 0.2].flatMap((x) => quad([x, 0, 3], [x, 0.05, 3], [x, 0.05, -3], [x, 0, -3])) };
const ROUTE = [[0, 0, 0], [0, -3, -1], [1, -3, Math.PI], [1, 3, 2], [0, 3, 0]].map(([x, z, yaw], order) =>
  ({ translation: [x, 0, z], rotation: turn(1, yaw), extras: { role: 'route', order, width: 0.4 } }));

/** A .glb of a walled straight, 0.4 m wide, that runs along -Z from the origin and has these nodes on it. */
export function straightWith(...things) {
  const nodes = [ROAD, WALLS, ...things];
  const meshes = [...new Set(nodes.map(({ mesh }) => mesh))];
  const chunks = meshes.map((mesh) => Buffer.from(Float32Array.from(mesh.flat()).buffer));
  const binary = Buffer.concat(chunks);
  const offset = (i) => chunks.slice(0, i).reduce((sum, { length }) => sum + length, 0);
  const json = {
    asset: { version: '2.0' },
    nodes: [...nodes.map((node) => ({ ...node, mesh: meshes.indexOf(node.mesh) })), ...ROUTE],
    meshes: meshes.map((_, i) => ({ primitives: [{ attributes: { POSITION: i } }] })),
    accessors: meshes.map(({ length }, i) => ({ bufferView: i, componentType: 5126, type: 'VEC3', count: length })),
    bufferViews: chunks.map(({ length }, i) => ({ buffer: 0, byteOffset: offset(i), byteLength: length })),
    buffers: [{ byteLength: binary.length }],
  };
  return joinGlb({ json, binary });
}

/** Nodes that share a mesh. `describe` gives each one's translation and tags. */
export function copies(name, count, mesh, describe) {
  const random = randomSource(1);
  return range(count).map((i) => {
    const [translation, extras] = describe(i, random);
    return { name: `${name}-${i}`, mesh, translation, extras };
  });
}

const BRITTLE = { role: 'decoration', destructible: true, toughness: 0.0001, fragments: 8, material: 'wood' };
const spinning = (period) => ({ role: 'kinematic', curve: 'continuous', turn: 360, period });
const sliding = (axis, travel, period, phase = 0) => ({ role: 'kinematic', axis, travel, period, phase, material: 'steel' });

const crates = (count) => straightWith(...copies('crate', count, box([0.15, 0.03, 0.03]), (_, random) => [[between(random, -0.015, 0.015), 0.03, -0.5], BRITTLE]));
const turntables = (count) => straightWith(...copies('turntable', count, disc(0.19, 2000), (i, random) => [[0, 0.0005, -0.3 - 0.002 * i], spinning(between(random, 0.5, 1))]));

const TRACKS = {
  'crates-5': () => crates(5),
  'crates-50': () => crates(50),
  'turntables-10': () => turntables(10),
  'turntables-100': () => turntables(100),
  'gate': () => straightWith(...copies('gate', 1, box([0.01, 0.03, 1]), () => [[0, 0.02, -1.2], sliding('x', 0.19, 3)])),
  'presses': () => straightWith(...copies('press', 20, box([0.19, 0.02, 0.045]), (i) => [[0, 0.07, -0.4 - 0.1 * i], sliding('y', 0.05, 0.7, i / 20)])),
  'whisks': () => straightWith(...copies('whisk', 100, box([0.19, 0.01, 0.002]), (i, random) => [[0, 0.012, -0.4 - 0.01 * i], spinning(between(random, 0.5, 1))])),
  'rams': () => straightWith(...copies('ram', 10, box([0.02, 0.02, 0.02]), (i) => [[0.04 * i - 0.18, 0.021, -1], sliding('z', 40, 0.5, 0.03 + i / 10)])),
  'slivers': () => straightWith({ name: 'slivers', mesh: slivers(490000, randomSource(1)) }),
  'gravel': () => straightWith({ name: 'gravel', mesh: gravel() }),
};

/** From a file's name to a function that makes its contents. */
export const UPLOADS = Object.fromEntries([
  ...Object.entries(CARS).map(([name, make]) => [`car-${name}.json`, make]),
  ...Object.entries(TRACKS).map(([name, make]) => [`track-${name}.glb`, make]),
]);

/** What follows `chicane race` to put eight cars with an upload. */
export const raceWords = (name, path) =>
  (name.startsWith('car') ? ['jungle', '--car', path] : [path, '--car', 'standard+launcher', '--debris', 'physical']);

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, ...rest] = process.argv.slice(2);
  if (!folder || folder.startsWith('-') || rest.length) {
    console.error('usage: uploads.mjs FOLDER   writes costly cars and tracks into the folder');
    process.exit(2);
  }
  mkdirSync(folder, { recursive: true });
  for (const [name, make] of Object.entries(UPLOADS)) {
    writeFileSync(join(folder, name), make());
  }
}
