import type * as abi from '../generated/abi.js';
import type { RenderFrame } from '../render-frame.js';
import type { WireDecoder } from '../wire.js';
import { FRAMES_PER_MS } from './clock.js';
import { type ServerMessage, refuseMessage } from './protocol.js';
import type { Role } from './role.js';

/** Frames held back, so that the picture moves evenly when messages do not come evenly. */
const RESERVE = 4;
/** With more than this many waiting, it skips to the reserve instead of hurrying. */
const MOST_WAITING = 30;
/** The share by which play speeds up for each frame above the reserve, and slows for each below. */
const HURRY = 0.03;

/** Plays the wire. */
export class Spectator implements Role {
  #waiting: Uint8Array[] = [];
  #updatedAt: number | undefined;
  /** Frames that are due; the first is shown at once. */
  #due = 1;

  constructor(
    private readonly decoder: WireDecoder,
    private readonly frame: RenderFrame,
  ) {}

  receive(message: ServerMessage): void {
    this.#waiting.push(message.type === 'wire' ? message.bytes : refuseMessage(`a spectator ${message.type}`));
  }

  update(now: number): abi.RaceEvent[] {
    const surplus = this.#waiting.length - RESERVE;
    this.#due += (now - (this.#updatedAt ?? now)) * FRAMES_PER_MS * (1 + HURRY * surplus);
    this.#updatedAt = now;
    const played = this.#waiting.splice(0, Math.max(this.#due, this.#waiting.length > MOST_WAITING ? surplus : 0));
    this.#due = Math.min(Math.max(this.#due - played.length, 0), 1);
    return played.flatMap((message) => {
      this.decoder.decode(message, this.frame);
      return this.frame.getEvents();
    });
  }

  finish(): boolean {
    return this.#waiting.length === 0;
  }

  dispose(): void {
    this.decoder.dispose();
  }
}
