import * as abi from './generated/abi.js';
import type { Pointer } from './native/memory.js';
import type { Input, Race } from './race.js';
import { type Handle, Resource } from './resource.js';

/** Writes a recording as a race goes. */
export class Recorder extends Resource {
  readonly #race: Race;
  /** The handle keeps the C race, also once the object has been disposed. */
  readonly #raceAt: Pointer;

  /** @internal */
  constructor(handle: Handle, race: Race) {
    super('recorder', handle);
    this.#race = race;
    this.#raceAt = race.address;
  }

  /** Call it after every step, with that step's inputs and events. */
  add(inputs: readonly Input[], events: readonly abi.RaceEvent[]): void {
    const { native } = this;
    native.memory.scoped(() => {
      const eventsAt = native.placeAll(abi.RaceEvent, events, 'events');
      native.c.recorderAdd(this.address, this.#raceAt, this.#race.placeInputs(inputs), eventsAt, events.length);
    });
  }

  /** Marks the recording as whole. Nothing can be added afterwards. */
  finish(): void {
    this.native.c.recorderFinish(this.address);
  }

  /** What has been recorded since the last take, to append to the file. */
  take(): Uint8Array<ArrayBuffer> {
    const { bytes, size } = this.native.c.recorderTake(this.address);
    return this.native.memory.copyOut(bytes, size);
  }
}
