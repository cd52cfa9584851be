import * as abi from './generated/abi.js';
import { u32 } from './native/codec.js';
import type { Native } from './native/link.js';
import { type Bytes, NULL } from './native/memory.js';
import { Race, type RaceOptions, placeRaceDef } from './race.js';
import { RenderFrame } from './render-frame.js';
import { Recorder } from './recorder.js';
import { Handle, Resource, handleOf } from './resource.js';
import { type Shape, liftShape } from './shape.js';
import { Track } from './track.js';
import { WireDecoder, WireEncoder } from './wire.js';

export interface ItemShape extends Omit<abi.ItemShape, 'shape'> {
  shape: Shape;
}

/** A car's part, a projectile, an entity or a fragment. */
export interface Item extends Omit<abi.Item, 'firstShape' | 'shapeCount'> {
  /** An entity has none: its glTF node draws it. */
  shapes: ItemShape[];
}

function readItems(native: Native, info: abi.StageInfo): Item[] {
  const shapes = native
    .readAll(abi.ItemShape, info.shapes, info.shapeCount)
    .map(({ shape, ...rest }) => ({ ...rest, shape: liftShape(native, shape) }));
  return native
    .readAll(abi.Item, info.items, info.itemCount)
    .map(({ firstShape, shapeCount, ...rest }) => ({
      ...rest,
      shapes: shapes.slice(firstShape, firstShape + shapeCount),
    }));
}

/** Lists everything in a race that can move, appear or vanish. A render frame places those items at one moment. */
export class Stage extends Resource {
  /** Each car's chassis, other parts and projectiles; then the entities; then their fragments. */
  readonly items: readonly Item[];
  readonly cars: readonly abi.StageCar[];
  /** Entity i is item `firstEntity + i`. */
  readonly firstEntity: number;
  readonly entityCount: number;
  /** The glTF nodes of trigger volumes, which are not drawn. */
  readonly hiddenNodes: readonly number[];
  readonly lapCount: number;
  readonly topSpeed: number;
  readonly settings: Readonly<abi.Settings>;
  /** The track's CID, the cars, the rules and the settings: what another machine needs for `openStage`. */
  readonly description: Uint8Array;
  /** The track's file, which a recording holds. */
  readonly #baked: Uint8Array;

  /** @internal */
  constructor(handle: Handle, track: Track, owner?: Resource) {
    super('stage', handle, owner);
    this.#baked = track.bytes;
    const { native } = handle;
    const info = native.c.stageGetInfo(handle.address);
    this.items = readItems(native, info);
    this.cars = native.readAll(abi.StageCar, info.cars, info.carCount);
    this.firstEntity = info.firstEntity;
    this.entityCount = info.entityCount;
    this.hiddenNodes = native.readAll(u32, info.hiddenNodes, info.hiddenNodeCount);
    this.lapCount = info.lapCount;
    this.topSpeed = info.topSpeed;
    this.settings = info.settings;
    this.description = native.memory.copyOut(info.description, info.descriptionSize);
  }

  /** The race that the stage shows, at frame 0. */
  createRace(): Race {
    return new Race(this.native, this.native.c.stageCreateRace(this.address, NULL, NULL));
  }

  /** It shows nothing until a race, the wire or a recording fills it. */
  createRenderFrame(): RenderFrame {
    const { c } = this.native;
    return new RenderFrame(this.handle.spawn(c.renderFrameCreate(this.address, NULL), c.renderFrameDestroy));
  }

  createEncoder(): WireEncoder {
    const { c } = this.native;
    return new WireEncoder(this.handle.spawn(c.wireEncoderCreate(this.address, NULL), c.wireEncoderDestroy));
  }

  createDecoder(): WireDecoder {
    const { c } = this.native;
    return new WireDecoder(this.handle.spawn(c.wireDecoderCreate(this.address, NULL), c.wireDecoderDestroy));
  }

  /** Starts a recording of this stage's `race`, which is at frame 0. */
  createRecorder(race: Race): Recorder {
    const { native } = this;
    const raceAt = handleOf(native, Race, race, 'race').address;
    const address = native.memory.lend(this.#baked, (at, size) =>
      native.c.recorderCreate(this.address, raceAt, at, size, NULL),
    );
    return new Recorder(this.handle.spawn(address, native.c.recorderDestroy, race.handle), race);
  }
}

export function createStage(native: Native, options: RaceOptions): Stage {
  const address = native.memory.scoped(() => native.c.stageCreate(placeRaceDef(native, options), NULL));
  return new Stage(options.track.handle.spawn(address, native.c.stageDestroy), options.track);
}

export function openStage(native: Native, track: Track, description: Bytes): Stage {
  const handle = handleOf(native, Track, track, 'track');
  const address = native.memory.lend(description, (at, size) => native.c.stageOpen(handle.address, at, size, NULL));
  return new Stage(handle.spawn(address, native.c.stageDestroy), track);
}
