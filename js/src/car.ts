import { type Handle, Resource } from './resource.js';

/** What a car is made of. A race does not need it after creation. */
export class Car extends Resource {
  /** @internal */
  constructor(handle: Handle) {
    super('car', handle);
  }
}
