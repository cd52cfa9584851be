import * as abi from './generated/abi.js';
import type { Native } from './native/link.js';
import type { Bytes, Pointer } from './native/memory.js';
import { type Handle, type Owner, Resource } from './resource.js';

export interface StepOutput extends Omit<abi.StepOutput, 'events' | 'eventCount' | 'caps'> {
  /** In order of time. */
  events: abi.Event[];
  /** The caps and capacities that bit in this step. */
  caps: abi.Cap[];
}

export type Difference = Omit<abi.Difference, 'differs'>;

/** @internal The C calls that a world and a race have in common. */
export interface SnapshotCalls {
  capacity: number;
  hash: abi.Functions['worldHash'];
  save: abi.Functions['worldSave'];
  restore: abi.Functions['worldRestore'];
  upgrade: abi.Functions['worldUpgrade'];
  compare: abi.Functions['raceCompareSnapshots'];
}

/** The id or index that names nothing: CHI_NONE. */
export const NONE = 0xffffffff;

export function liftDifference({ differs, body, field }: abi.Difference): Difference | null {
  return differs ? { body, field } : null;
}

export function liftStepOutput(native: Native, { events, eventCount, caps, ...counts }: abi.StepOutput): StepOutput {
  return { events: native.readAll(abi.Event, events, eventCount), caps: abi.Cap.labelsIn(caps), ...counts };
}

/** A world or a race: something whose whole state can be hashed, saved and restored. */
export abstract class Simulation extends Resource {
  readonly #calls: SnapshotCalls;

  /** No snapshot is larger, in bytes. */
  readonly snapshotCapacity: number;

  /** @internal */
  constructor(kind: string, handle: Handle, calls: SnapshotCalls, owner?: Owner) {
    super(kind, handle, owner);
    this.#calls = calls;
    this.snapshotCapacity = calls.capacity;
  }

  /** The number of steps taken. */
  abstract get frame(): number;

  /** Of everything that a snapshot holds, as 16 hexadecimal digits. It is the same on every platform. */
  hash(): string {
    return this.#calls.hash(this.address);
  }

  /** A snapshot. With `into`, the result is the start of that array and no memory is allocated for it. */
  save(into?: Uint8Array): Uint8Array {
    const { capacity, save } = this.#calls;
    const fill = (at: Pointer, size: Pointer) => {
      save(this.address, at, capacity, size);
    };
    return this.native.produce(capacity, fill, into);
  }

  /** Takes bytes from anywhere. It checks everything, and succeeds whole or changes nothing. */
  restore(snapshot: Bytes): void {
    this.native.memory.lend(snapshot, (at, size) => {
      this.#calls.restore(this.address, at, size);
    });
  }

  /** As `restore`, but it also takes an older format or another physics version, and keeps poses and velocities. */
  upgrade(snapshot: Bytes): void {
    this.native.memory.lend(snapshot, (at, size) => {
      this.#calls.upgrade(this.address, at, size);
    });
  }

  /** The first field in which two snapshots differ, or null. */
  compare(ours: Bytes, theirs: Bytes): Difference | null {
    const { memory } = this.native;
    const found = this.native.output(abi.Difference, (at) => {
      const [first, second] = [memory.copyIn(ours), memory.copyIn(theirs)];
      this.#calls.compare(this.address, first, ours.byteLength, second, theirs.byteLength, at);
    });
    return liftDifference(found);
  }
}
