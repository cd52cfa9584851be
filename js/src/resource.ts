/// <reference lib="esnext.disposable" preserve="true" />
import { ChicaneError } from './error.js';
import type { Native } from './native/link.js';
import type { Pointer } from './native/memory.js';

/** @internal A C object, which ends when its owner and all that depend on it have let go. */
export class Handle {
  #holders = 1;
  #whole: Handle = this;

  constructor(
    readonly native: Native,
    readonly address: Pointer,
    private readonly destroy: (address: Pointer) => void,
  ) {}

  /** A handle to a new object that this one, and any `others`, must outlive. */
  spawn(address: Pointer, destroy: (address: Pointer) => void, ...others: Handle[]): Handle {
    const wholes = [this, ...others].map((handle) => handle.#whole);
    for (const whole of wholes) {
      whole.#holders++;
    }
    return new Handle(this.native, address, () => {
      destroy(address);
      for (const whole of wholes) {
        whole.release();
      }
    });
  }

  /** A handle to something inside this object. Whatever the part spawns keeps the whole. */
  part(address: Pointer): Handle {
    const part = new Handle(this.native, address, () => undefined);
    part.#whole = this;
    return part;
  }

  release(): void {
    if (--this.#holders === 0) {
      this.destroy(this.address);
    }
  }
}

/** @internal What a part ends with. */
export type Owner = Pick<Resource, 'disposed'>;

// Not every browser has it yet; this is the symbol that TypeScript and Node fall back on.
(Symbol as { dispose?: symbol }).dispose ??= Symbol.for('Symbol.dispose');

const forgotten = new FinalizationRegistry<Handle>((handle) => {
  handle.release();
});

/**
 * Something that holds memory in the module. Call `dispose`, or declare it with `using`, in any order; one that is
 * forgotten is freed some time after it has become garbage.
 */
export abstract class Resource implements Disposable {
  #handle: Handle | null;
  readonly #kind: string;
  readonly #owner: Owner | undefined;

  /** @internal */
  readonly native: Native;

  /** @internal With an `owner`, this is a part of it and ends with it. */
  constructor(kind: string, handle: Handle, owner?: Owner) {
    this.#kind = kind;
    this.#handle = handle;
    this.#owner = owner;
    this.native = handle.native;
    if (!owner) {
      forgotten.register(this, handle, this);
    }
  }

  get disposed(): boolean {
    return this.#handle === null || (this.#owner?.disposed ?? false);
  }

  /** Any later use throws. Disposing again does nothing. */
  dispose(): void {
    if (!this.#owner) {
      forgotten.unregister(this);
      this.#handle?.release();
      this.#handle = null;
    }
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /** @internal */
  get handle(): Handle {
    if (this.#handle === null || this.disposed) {
      throw new ChicaneError('argument', `the ${this.#kind} has been disposed`);
    }
    return this.#handle;
  }

  /** @internal */
  get address(): Pointer {
    return this.handle.address;
  }
}

/** @internal The handle of an argument, which has to be of the right class and from the same instance of the module. */
export function handleOf<T extends Resource>(
  native: Native,
  kind: abstract new (...values: never[]) => T,
  resource: T,
  name: string,
): Handle {
  if (!(resource instanceof kind) || resource.native !== native) {
    throw new ChicaneError('argument', `${name} is of another kind, or comes from another call of load()`);
  }
  return resource.handle;
}
