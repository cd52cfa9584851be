import * as abi from './generated/abi.js';
import { Race } from './race.js';
import { type Handle, Resource, handleOf } from './resource.js';
import { POSE_STRIDE } from './world.js';

/** A stage's items at one moment. The typed arrays stay the same objects, and every fill overwrites them. */
export class RenderFrame extends Resource {
  /** Seven numbers to an item, in the world: x, y and z, then the rotation's x, y, z and w. */
  readonly poses: Float64Array;
  /** One to an item, from 0 to 1. At 0 the item is not drawn, and its pose means nothing. */
  readonly opacities: Float64Array;
  /** One to an entity: 0 or 1. */
  readonly broken: Uint8Array;
  #view: abi.RenderView;

  /** @internal */
  constructor(handle: Handle) {
    super('render frame', handle);
    this.#view = this.native.c.renderFrameGetView(this.address);
    this.poses = new Float64Array(this.#view.itemCount * POSE_STRIDE);
    this.opacities = new Float64Array(this.#view.itemCount);
    this.broken = new Uint8Array(this.#view.entityCount);
  }

  /** The race's frame number. */
  get frame(): number {
    return this.#view.frame;
  }

  /** How many of the step's events did not fit. */
  get eventsLeftOut(): number {
    return this.#view.eventsLeftOut;
  }

  /** One for each car. */
  getStandings(): abi.Standing[] {
    return this.handle.native.readAll(abi.Standing, this.#view.standings, this.#view.standingCount);
  }

  /** Of the step that led here: the first 128. */
  getEvents(): abi.RaceEvent[] {
    return this.handle.native.readAll(abi.RaceEvent, this.#view.events, this.#view.eventCount);
  }

  /** Fills the frame from a race of its stage, with the events of the step that led there. */
  capture(race: Race, events: readonly abi.RaceEvent[] = []): void {
    const { native } = this;
    const raceAt = handleOf(native, Race, race, 'race').address;
    native.memory.scoped(() => {
      native.c.renderFrameCapture(this.address, raceAt, native.placeAll(abi.RaceEvent, events, 'events'), events.length);
    });
    this.refresh();
  }

  /** @internal After C has filled the frame. */
  refresh(): void {
    const { c, memory } = this.native;
    this.#view = c.renderFrameGetView(this.address);
    memory.copyDoubles(this.#view.poses, this.poses.length, this.poses);
    memory.copyDoubles(this.#view.opacities, this.opacities.length, this.opacities);
    this.broken.set(memory.bytes.subarray(this.#view.broken, this.#view.broken + this.broken.length));
  }
}
