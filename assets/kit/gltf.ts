// Writes tagged nodes as one .glb.
import { quaternion, range } from './math.ts';
import type { Pose, Vec } from './math.ts';
import { channels } from './mesh.ts';
import type { Colour, Mesh } from './mesh.ts';

export type Tags = Record<string, string | number | boolean | Vec>;

export interface Node {
  name: string;
  tags?: Tags;
  /** Nodes that name the same object share it in the file. */
  mesh?: Mesh;
  pose?: Pose;
  /** Half the sides of a trigger volume. */
  half?: Vec;
  children?: Node[];
}

const FLOAT = 5126;
const UNSIGNED_BYTE = 5121;
const UNSIGNED_SHORT = 5123;
const ARRAY_BUFFER = 34962;
const ELEMENT_ARRAY_BUFFER = 34963;
const MAX_VERTICES = 65535;

// Rounding keeps the last bit of Math.sin, which differs between engines, out of the file.
const snap = (x: number): number => Math.round(x * 2 ** 18) / 2 ** 18 + 0;
const tidy = (_key: string, value: unknown): unknown =>
  typeof value === 'number' && value !== snap(value) ? Number(value.toFixed(7)) : value;

/** glTF's vertex colours are linear. */
function linearBytes(colour: Colour): number[] {
  const linear = (c: number) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
  return [...channels(colour).map((channel) => Math.round(255 * linear(channel / 255))), 255];
}

/** Shares equal corners, and drops the triangles that the tips of cones and roofs leave empty. */
function indexed(mesh: Mesh) {
  const [points, colours, indices]: [number[][], number[][], number[]] = [[], [], []];
  const known = new Map<string, number>();
  for (const triangle of range(mesh.corners.length / 3)) {
    const corners = mesh.corners.slice(3 * triangle, 3 * triangle + 3);
    const snapped = corners.map(({ point }) => point.map(snap));
    if (new Set(snapped.map(String)).size < 3) {
      continue;
    }
    corners.forEach(({ colour }, i) => {
      const key = [...snapped[i], colour].join();
      const index = known.get(key) ?? points.length;
      if (index === points.length) {
        known.set(key, index);
        points.push(snapped[i]);
        colours.push(linearBytes(colour));
      }
      indices.push(index);
    });
  }
  return { points, colours, indices };
}

const padded = (bytes: Buffer, fill: number): Buffer => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);
const bytesOf = (array: Float32Array | Uint32Array | Uint16Array | Uint8Array): Buffer => Buffer.from(array.buffer);

class Document {
  readonly nodes: object[] = [];
  readonly meshes: object[] = [];
  readonly accessors: object[] = [];
  readonly bufferViews: object[] = [];
  binary: Buffer = Buffer.alloc(0);
  private readonly meshIndices = new Map<Mesh, number>();

  addNode({ name, tags, mesh, pose, half, children }: Node): number {
    const node = {
      name,
      extras: tags,
      mesh: mesh && this.addMesh(name, mesh),
      translation: pose?.at,
      rotation: pose && quaternion(pose),
      scale: half,
      children: children?.map((child) => this.addNode(child)),
    };
    return this.nodes.push(node) - 1;
  }

  private addMesh(name: string, mesh: Mesh): number {
    const index =
      this.meshIndices.get(mesh) ?? this.meshes.push({ name, primitives: [this.primitive(name, mesh)] }) - 1;
    this.meshIndices.set(mesh, index);
    return index;
  }

  /** There are no normals: glTF then asks for flat shading, which is the look that is wanted. */
  private primitive(name: string, mesh: Mesh): object {
    const { points, colours, indices } = indexed(mesh);
    if (points.length === 0 || points.length > MAX_VERTICES) {
      throw new Error(`${name} has ${points.length} vertices; a mesh takes 1 to ${MAX_VERTICES}`);
    }
    const bound = (pick: (a: number, b: number) => number) =>
      points.reduce((best, point) => best.map((x, axis) => pick(x, point[axis])));
    const count = points.length;
    const position = { type: 'VEC3', componentType: FLOAT, count, min: bound(Math.min), max: bound(Math.max) };
    const colour = { type: 'VEC4', componentType: UNSIGNED_BYTE, count, normalized: true };
    const index = { type: 'SCALAR', componentType: UNSIGNED_SHORT, count: indices.length };
    return {
      attributes: {
        POSITION: this.addAccessor(bytesOf(new Float32Array(points.flat())), ARRAY_BUFFER, position),
        COLOR_0: this.addAccessor(bytesOf(new Uint8Array(colours.flat())), ARRAY_BUFFER, colour),
      },
      indices: this.addAccessor(bytesOf(new Uint16Array(indices)), ELEMENT_ARRAY_BUFFER, index),
      material: 0,
    };
  }

  private addAccessor(bytes: Buffer, target: number, fields: object): number {
    const view = { buffer: 0, byteOffset: this.binary.length, byteLength: bytes.length, target };
    this.binary = Buffer.concat([this.binary, padded(bytes, 0)]);
    return this.accessors.push({ bufferView: this.bufferViews.push(view) - 1, ...fields }) - 1;
  }
}

function chunk(type: string, bytes: Buffer): Buffer {
  return Buffer.concat([bytesOf(new Uint32Array([bytes.length])), Buffer.from(type), bytes]);
}

export function writeGlb(name: string, roots: readonly Node[]): Buffer {
  const document = new Document();
  const scenes = [{ name, nodes: roots.map((node) => document.addNode(node)) }];
  const { nodes, meshes, accessors, bufferViews, binary } = document;
  const json = {
    asset: { version: '2.0', generator: 'Chicane assets' },
    scene: 0,
    scenes,
    nodes,
    meshes,
    materials: [
      { name: 'paint', doubleSided: true, pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0.9 } },
    ],
    accessors,
    bufferViews,
    buffers: [{ byteLength: binary.length }],
  };
  const text = padded(Buffer.from(JSON.stringify(json, tidy)), 0x20);
  const chunks = Buffer.concat([chunk('JSON', text), chunk('BIN\0', binary)]);
  return Buffer.concat([Buffer.from('glTF'), bytesOf(new Uint32Array([2, 12 + chunks.length])), chunks]);
}
