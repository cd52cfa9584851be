import * as abi from './generated/abi.js';
import type { Bytes } from './native/memory.js';
import { RenderFrame } from './render-frame.js';
import { type Handle, Resource, handleOf } from './resource.js';

export interface WireMessage {
  bytes: Uint8Array;
  /** A key frame stands alone; a delta needs the message before it. */
  key: boolean;
}

/** Turns render frames into messages for spectators. */
export class WireEncoder extends Resource {
  /** @internal */
  constructor(handle: Handle) {
    super('wire encoder', handle);
  }

  /** Makes a key frame when asked, every two seconds, and when the frame does not follow the last one. */
  encode(frame: RenderFrame, { key = false } = {}): WireMessage {
    const { native } = this;
    const message = native.output(abi.WireMessage, (at) => {
      native.c.wireEncode(this.address, handleOf(native, RenderFrame, frame, 'frame').address, key, at);
    });
    return { bytes: native.memory.copyOut(message.bytes, message.size), key: message.key };
  }
}

/** Turns messages back into render frames. */
export class WireDecoder extends Resource {
  /** @internal */
  constructor(handle: Handle) {
    super('wire decoder', handle);
  }

  /**
   * Takes bytes from anywhere, and fills the frame or changes nothing. A delta that does not follow the last message is
   * a 'mismatch'; any key frame starts afresh.
   */
  decode(message: Bytes, frame: RenderFrame): void {
    const { native } = this;
    native.memory.lend(message, (at, size) => {
      native.c.wireDecode(this.address, at, size, handleOf(native, RenderFrame, frame, 'frame').address);
    });
    frame.refresh();
  }
}
