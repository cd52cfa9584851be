import type { Item, ItemShape } from 'chicane';
import {
  Box3,
  type BufferGeometry,
  Group,
  Mesh,
  MeshStandardMaterial,
  type Object3D,
  Quaternion,
  Vector3,
} from 'three';

import { type Blend, type Still, matrixOf, positionIn, quaternionOf, rotationIn } from './blend';
import { bodywork, roller, wheel } from './bodywork';
import { castShadows, merged, painted, shapeGeometry } from './geometry';
import type { Livery } from './livery';

const X = new Vector3(1, 0, 0);
const Y = new Vector3(0, 1, 0);
const TURN = 2 * Math.PI;

interface Part {
  item: number;
  object: Object3D;
  rest: Quaternion;
  axis: Vector3;
  /** Of a wheel; 0 for a part that does not roll on the road. */
  radius: number;
}

const boundsOf = (geometry: BufferGeometry) => new Box3().setFromArray(geometry.attributes.position.array);

/** The largest shape of a chassis, if it is a plain box: such a car has no looks of its own. */
function tubOf({ shapes }: Item): ItemShape | undefined {
  const volumes = shapes.map((shape) => {
    const { x, y, z } = boundsOf(shapeGeometry(shape)).getSize(new Vector3());
    return x * y * z;
  });
  const largest = shapes.at(volumes.indexOf(Math.max(...volumes)));
  return largest?.shape.type === 'box' ? largest : undefined;
}

function dress(item: Item, placed: ItemShape, livery: Livery): BufferGeometry[] {
  const { shape, pose, colour } = placed;
  if (shape.type === 'cylinder' && (item.type === 'wheel' || item.type === 'roller')) {
    const parts = (item.type === 'wheel' ? wheel : roller)(shape.radius, shape.halfHeight, livery);
    return parts.map((part) => part.applyMatrix4(matrixOf(pose)));
  }
  return [painted(shapeGeometry(placed), colour)];
}

const [chassisRotation, partRotation, turned] = [new Quaternion(), new Quaternion(), new Quaternion()];
const [travel, start] = [new Vector3(), new Vector3()];

/** A chassis with its wheels, rollers and blades. */
export class CarView {
  readonly object = new Group();
  readonly #chassis: number;
  readonly #parts: Part[] = [];

  constructor(items: readonly Item[], chassis: number, livery: Livery) {
    this.#chassis = chassis;
    const material = new MeshStandardMaterial({ vertexColors: true, roughness: 0.5, metalness: 0.15 });
    const tub = tubOf(items[chassis]);
    const meshOf = (item: Item) =>
      new Mesh(merged(item.shapes.flatMap((shape) => (shape === tub ? [] : dress(item, shape, livery)))), material);

    this.object.add(meshOf(items[chassis]));
    if (tub) {
      this.object.add(bodywork(boundsOf(shapeGeometry(tub)), livery));
    }
    for (let item = chassis + 1; ['wheel', 'roller', 'blade'].includes(items.at(item)?.type ?? ''); item++) {
      const { type, rest } = items[item];
      const object = meshOf(items[item]);
      object.position.copy(rest.position);
      const radius = type === 'wheel' && items[item].shapes.length > 0 ? boundsOf(object.geometry).max.y : 0;
      this.#parts.push({ item, object, rest: quaternionOf(rest), axis: type === 'wheel' ? X : Y, radius });
      this.object.add(object);
    }
    castShadows(this.object);
  }

  update(blend: Blend): void {
    blend.place(this.#chassis, this.object);
    positionIn(blend.to, this.#chassis, travel).sub(positionIn(blend.from, this.#chassis, start));
    travel.applyQuaternion(turned.copy(this.object.quaternion).invert());
    for (const part of this.#parts) {
      // A wheel makes half a turn and more in a frame, so of the angles that fit, take the one nearest to rolling.
      const [from, to] = [this.#angle(blend.from, part), this.#angle(blend.to, part)];
      const rolled = part.radius > 0 ? (travel.z / part.radius) * start.copy(X).applyQuaternion(part.rest).x : 0;
      const change = to - from + TURN * Math.round((rolled - (to - from)) / TURN);
      turned.setFromAxisAngle(part.axis, from + blend.share * change);
      part.object.quaternion.multiplyQuaternions(part.rest, turned);
    }
  }

  #angle(still: Still, { item, rest, axis }: Part): number {
    const hub = rotationIn(still, this.#chassis, chassisRotation).multiply(rest);
    const { x, y, w } = hub.invert().multiply(rotationIn(still, item, partRotation));
    return 2 * Math.atan2(x * axis.x + y * axis.y, w);
  }
}
