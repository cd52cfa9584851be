import type * as abi from './generated/abi.js';
import { NULL } from './native/memory.js';
import { type Handle, Resource } from './resource.js';
import { World } from './world.js';

export const toHex = (bytes: Iterable<number>) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

/** All that never changes: geometry, topology and settings. Any number of worlds may share it. */
export class Model extends Resource {
  readonly settings: Readonly<abi.Settings>;
  readonly bodyCount: number;
  readonly colliderCount: number;
  readonly hingeCount: number;
  /** Of every definition, without the settings, in hexadecimal. */
  readonly digest: string;

  /** @internal */
  constructor(handle: Handle, owner?: Resource) {
    super('model', handle, owner);
    const info = this.native.c.modelGetInfo(this.address);
    this.settings = info.settings;
    this.bodyCount = info.bodyCount;
    this.colliderCount = info.colliderCount;
    this.hingeCount = info.hingeCount;
    this.digest = toHex(info.digest);
  }

  /** A world at frame 0. It keeps what it needs of the model, which may be disposed at once. */
  createWorld(): World {
    const { native, handle } = this;
    const address = native.c.worldCreate(handle.address, NULL, NULL);
    return new World(handle.spawn(address, native.c.worldDestroy), handle.address);
  }
}
