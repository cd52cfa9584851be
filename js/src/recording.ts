import * as abi from './generated/abi.js';
import { hash } from './native/codec.js';
import type { Native } from './native/link.js';
import { type Bytes, NULL } from './native/memory.js';
import { RenderFrame } from './render-frame.js';
import { Handle, Resource, handleOf } from './resource.js';
import { Stage } from './stage.js';
import { Track } from './track.js';

/** A race that was recorded. Every later release can play it, and the same physics version can verify it. */
export class Recording extends Resource {
  /** The stage and the track end with the recording. */
  readonly stage: Stage;
  readonly track: Track;
  /** That made it. */
  readonly physicsVersion: string;
  /** Frames 0 to this one play. */
  readonly lastFrame: number;
  readonly end: abi.RecordingEnd;

  /** @internal */
  constructor(native: Native, bytes: Bytes) {
    const { c, memory } = native;
    const address = memory.lend(bytes, (at, size) => c.recordingOpen(at, size, NULL));
    super('recording', new Handle(native, address, c.recordingDestroy));
    const info = c.recordingGetInfo(address);
    this.track = new Track(this.handle.part(info.track), memory.copyOut(info.baked, info.bakedSize), [], this);
    this.stage = new Stage(this.handle.part(info.stage), this.track, this);
    this.physicsVersion = info.physicsVersion;
    this.lastFrame = info.lastFrame;
    this.end = info.end;
  }

  /** Fills a render frame of this recording's stage with frame `number`, and returns that frame's state hash. */
  seek(number: number, frame: RenderFrame): string {
    const { native } = this;
    const recorded = native.output(hash, (at) => {
      native.c.recordingSeek(this.address, number, handleOf(native, RenderFrame, frame, 'frame').address, at);
    });
    frame.refresh();
    return recorded;
  }

  /** Resimulates every frame that plays. Another physics version is refused. */
  verify(): abi.Verdict {
    return this.native.output(abi.Verdict, (at) => {
      this.native.c.recordingVerify(this.address, at);
    });
  }
}
