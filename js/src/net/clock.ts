import { FRAMES_PER_SECOND } from '../generated/abi.js';

export const FRAMES_PER_MS = FRAMES_PER_SECOND / 1000;

/** At four pings a second, this forgets a change of route in three. */
const SAMPLES = 12;

interface Sample {
  roundTrip: number;
  /** The server's clock less ours, in frames, if both ways took equally long. */
  offset: number;
}

/** Estimates the server's clock from pings. Our own times are in milliseconds. */
export class ServerClock {
  #samples: Sample[] = [];

  add(sentAt: number, receivedAt: number, clock: number): void {
    const sample = { roundTrip: receivedAt - sentAt, offset: clock - ((sentAt + receivedAt) / 2) * FRAMES_PER_MS };
    this.#samples = [...this.#samples.slice(1 - SAMPLES), sample];
  }

  /** The median, in milliseconds. */
  get roundTrip(): number | undefined {
    return this.#byRoundTrip()[this.#samples.length >> 1]?.roundTrip;
  }

  /** The frame that the server is at. The quickest ping was queued the least, so it tells the time best. */
  frameAt(now: number): number | undefined {
    const quickest = this.#byRoundTrip().at(0);
    return quickest && now * FRAMES_PER_MS + quickest.offset;
  }

  /** The frame that the server will be at when a message that leaves now reaches it. */
  frameOnArrival(now: number): number | undefined {
    return this.frameAt(now + (this.roundTrip ?? 0) / 2);
  }

  #byRoundTrip(): Sample[] {
    return this.#samples.toSorted((a, b) => a.roundTrip - b.roundTrip);
  }
}
