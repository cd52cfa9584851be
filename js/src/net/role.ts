import type * as abi from '../generated/abi.js';
import type { Ending, ServerMessage } from './protocol.js';

/** What differs between a player and a spectator. Each fills the client's render frame. */
export interface Role {
  /** Takes a message that only this role gets. */
  receive(message: ServerMessage): void;
  /** Moves on to `now`, in milliseconds, and returns the events on the way. */
  update(now: number, input: abi.Input): abi.RaceEvent[];
  /** Shows the last frame and returns true, once everything before it has been played. */
  finish(ending: Ending): boolean;
  dispose(): void;
}
