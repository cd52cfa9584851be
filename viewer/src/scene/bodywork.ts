// A car's colliders are boxes and cylinders. These dress them as a toy racer; none of it takes part in the physics.
import {
  type Box3,
  BoxGeometry,
  BufferGeometry,
  CatmullRomCurve3,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  LatheGeometry,
  Mesh,
  MeshPhysicalMaterial,
  SphereGeometry,
  Vector2,
  Vector3,
} from 'three';

import { merged, painted, range } from './geometry';
import { type Livery, paintwork } from './livery';

export const CARBON = '#20232a';
const RUBBER = '#17181c';
const ALLOY = '#d9dde3';

/** Half width, height and station of a body from nose to tail, in a tub that reaches from -1 to 1 on each axis. */
const FUSELAGE = [
  [0.3, -0.25, -1.14],
  [0.5, 0.25, -0.95],
  [0.64, 0.8, -0.6],
  [0.78, 1.15, -0.2],
  [0.85, 1.3, 0.25],
  [0.78, 1.25, 0.7],
  [0.62, 0.85, 1.02],
];
const SIDE_POD = [
  [0.2, -0.3, -0.42],
  [0.42, 0.35, -0.25],
  [0.52, 0.8, 0.1],
  [0.5, 0.95, 0.42],
];
const SILL = -0.6;
const [RINGS, RIBS] = [20, 14];

/** A skin over arches that stand on the sill. It closes at both ends, and its texture is projected from above. */
function loft(profile: number[][], x: number): BufferGeometry {
  const arches = new CatmullRomCurve3(profile.map((arch) => new Vector3(...arch))).getPoints(RINGS);
  const [first, last] = [arches[0], arches[RINGS]];
  const rings = [new Vector3(0, SILL, first.z - 0.02), ...arches, new Vector3(0, SILL, last.z + 0.02)];
  const squared = (value: number) => Math.sign(value) * Math.abs(value) ** 0.6;
  const points = rings.flatMap(({ x: width, y: top, z }) =>
    range(RIBS + 1).map((rib) => {
      const angle = (Math.PI * rib) / RIBS;
      return [x + width * squared(Math.cos(angle)), SILL + (top - SILL) * squared(Math.sin(angle)), z];
    }),
  );
  const quad = (a: number, b: number) => [a, a + 1, b, b, a + 1, b + 1];
  const indices = range(rings.length - 1).flatMap((ring) =>
    range(RIBS).flatMap((rib) => quad(ring * (RIBS + 1) + rib, (ring + 1) * (RIBS + 1) + rib)),
  );
  const geometry = new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(points.flat(), 3))
    .setIndex(indices);
  geometry.computeVertexNormals();
  return geometry.toNonIndexed();
}

function projectFromAbove(geometry: BufferGeometry): BufferGeometry {
  const { position } = geometry.attributes;
  const uv = range(position.count).flatMap((i) => [0.5 + position.getX(i) / 2, 0.5 - position.getZ(i) / 2]);
  return geometry.setAttribute('uv', new Float32BufferAttribute(uv, 2));
}

const slab = (size: number[], x: number, y: number, z: number) => new BoxGeometry(...size).translate(x, y, z);

function trim(livery: Livery): BufferGeometry {
  const mirrored = [-1, 1].flatMap((side) => [
    painted(slab([0.07, 1.5, 0.12], 0.42 * side, 1.45, 0.9), CARBON),
    painted(slab([0.06, 1, 0.36], 1.35 * side, 2.2, 0.97), livery.accent),
    painted(slab([0.26, 0.2, 0.03], 0.3 * side, 0.3, 1.035), '#ff2a1f'),
  ]);
  return merged([
    ...mirrored,
    painted(slab([2, 0.45, 2], 0, -0.77, 0), CARBON),
    painted(new SphereGeometry(1, 20, 12).scale(0.48, 1.05, 0.36).translate(0, 1.05, 0.08), '#0d1622'),
  ]);
}

/** A shell, a canopy and a wing over the box that is a car's tub. */
export function bodywork(tub: Box3, livery: Livery): Group {
  const wing = new BoxGeometry(2.7, 0.13, 0.3).rotateX(-0.7).scale(1, 1, 0.95).translate(0, 2.25, 0.97);
  const panels = [loft(FUSELAGE, 0), loft(SIDE_POD, -0.95), loft(SIDE_POD, 0.95), wing.toNonIndexed().deleteAttribute('uv')];
  const gloss = { roughness: 0.35, clearcoat: 1, clearcoatRoughness: 0.1 };
  const group = new Group().add(
    new Mesh(projectFromAbove(merged(panels)), new MeshPhysicalMaterial({ ...gloss, map: paintwork(livery) })),
    new Mesh(trim(livery), new MeshPhysicalMaterial({ ...gloss, vertexColors: true })),
  );
  tub.getCenter(group.position);
  tub.getSize(group.scale).multiplyScalar(0.5);
  return group;
}

/** A tyre on a five-spoke rim, about Y. */
export function wheel(radius: number, halfWidth: number, livery: Livery): BufferGeometry[] {
  const section = [
    [0.68, -0.9],
    [0.9, -1],
    [1, -0.7],
    [1, 0.7],
    [0.9, 1],
    [0.68, 0.9],
  ].map(([across, along]) => new Vector2(across * radius, along * halfWidth));
  const disc = (share: number, depth: number) =>
    new CylinderGeometry(share * radius, share * radius, 2 * depth * halfWidth, 20);
  const spoke = (i: number) =>
    slab([0.2 * radius, 1.8 * halfWidth, 0.7 * radius], 0, 0, 0.35 * radius).rotateY((2 * Math.PI * i) / 5);
  return [
    painted(new LatheGeometry(section, 28), RUBBER),
    painted(disc(0.7, 0.55), CARBON),
    painted(disc(0.2, 1.05), livery.body),
    ...range(5).map((i) => painted(spoke(i), i === 0 ? livery.body : ALLOY)),
  ];
}

/** An anodised roller on its screw, about Y, with a mark that shows it turn. */
export function roller(radius: number, halfHeight: number, livery: Livery): BufferGeometry[] {
  return [
    painted(new CylinderGeometry(radius, radius, 2 * halfHeight, 20), livery.body),
    painted(new CylinderGeometry(0.3 * radius, 0.3 * radius, 4 * halfHeight, 10), ALLOY),
    painted(slab([1.8 * radius, 2.1 * halfHeight, 0.25 * radius], 0, 0, 0), livery.accent),
  ];
}
