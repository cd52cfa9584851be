import type { Item, Stage, Track } from 'chicane';
import {
  type Box3,
  type ColorRepresentation,
  Group,
  Mesh,
  MeshStandardMaterial,
  Sprite,
  SpriteMaterial,
  type Vector3,
} from 'three';

import type { Blend } from './blend';
import { CarView } from './car';
import { castShadows, merged, painted, shapeGeometry } from './geometry';
import { type Livery, drawRoundel, drawTexture, liveryOf } from './livery';
import { TrackView, averageColour } from './track';

/** m from the camera, beyond which a car is too small to find without its pin. */
const PIN_DISTANCE = 4.5;

type Loose = Mesh & { material: MeshStandardMaterial };

function looseMesh({ shapes }: Item, colour?: ColorRepresentation): Loose {
  const geometry = merged(shapes.map((shape) => painted(shapeGeometry(shape, 12), colour ?? shape.colour)));
  return castShadows(new Mesh(geometry, new MeshStandardMaterial({ vertexColors: true, transparent: true })));
}

function pin(livery: Livery): Sprite {
  const map = drawTexture(64, 64, (pen) => {
    drawRoundel(pen, livery, 32, 32, 27);
  });
  const sprite = new Sprite(new SpriteMaterial({ map, sizeAttenuation: false, depthTest: false, toneMapped: false }));
  sprite.center.set(0.5, -0.35);
  sprite.scale.setScalar(0.021);
  sprite.visible = false;
  return sprite;
}

/** Everything that a render frame shows: the track, its entities and their debris, the cars and their shots. */
export class RaceView {
  readonly object = new Group();
  readonly cars: CarView[];
  readonly bounds: Box3;
  readonly #track: TrackView;
  readonly #pins: Sprite[];
  /** Projectiles and fragments, by item. */
  readonly #loose = new Map<number, Loose>();

  static async load(track: Track, stage: Stage): Promise<RaceView> {
    return new RaceView(await TrackView.load(track, stage), stage);
  }

  private constructor(track: TrackView, { items, cars, firstEntity }: Stage) {
    this.#track = track;
    this.bounds = track.bounds;
    this.cars = cars.map(({ chassis }, car) => new CarView(items, chassis, liveryOf(car)));
    this.#pins = cars.map((_, car) => pin(liveryOf(car)));
    const colours = new Map([...track.entities].map(([item, entity]) => [item, averageColour(entity)]));
    for (const [index, item] of items.entries()) {
      if (item.type === 'projectile') {
        this.#loose.set(index, looseMesh(item));
      } else if (item.type === 'fragment') {
        this.#loose.set(index, looseMesh(item, colours.get(firstEntity + item.owner)));
      }
    }
    this.object.add(track.object, ...this.cars.map((car) => car.object), ...this.#pins, ...this.#loose.values());
  }

  update(blend: Blend): void {
    this.#track.update(blend);
    for (const car of this.cars) {
      car.update(blend);
    }
    for (const [item, mesh] of this.#loose) {
      blend.place(item, mesh);
      mesh.material.opacity = blend.to.opacities[item];
      mesh.castShadow = mesh.material.opacity > 0.5;
    }
  }

  /** Marks the cars with their numbers when the camera is far from what it looks at. */
  showPins(eye: Vector3, target: Vector3): void {
    for (const [car, sprite] of this.#pins.entries()) {
      sprite.visible = this.cars[car].object.visible && eye.distanceTo(target) > PIN_DISTANCE;
      sprite.position.copy(this.cars[car].object.position);
    }
  }
}
