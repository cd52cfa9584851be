import type * as abi from './generated/abi.js';
import type { Native } from './native/link.js';
import type { Pointer } from './native/memory.js';
import { Handle, Resource } from './resource.js';

/** What a car is made of. It never changes, and a race or a stage does not need it after creation. */
export class Car extends Resource {
  readonly info: Readonly<abi.CarInfo>;

  /** @internal */
  constructor(native: Native, address: Pointer) {
    super('car', new Handle(native, address, native.c.carDestroy));
    this.info = native.c.carGetInfo(address);
  }
}
