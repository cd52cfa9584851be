// Times in a signal, which has one value a frame.
import { FRAME_S } from './scene.mjs';

/** The times at which a signal falls through zero. */
const fallings = (signal) => signal.flatMap((x, f) => (x > 0 && signal[f + 1] <= 0 ? (f + x / (x - signal[f + 1])) * FRAME_S : []));
const meanInterval = (times) => (times.at(-1) - times[0]) / (times.length - 1);

/** The mean seconds from one fall through zero to the next. NaN if there are not two. */
export const period = (signal) => meanInterval(fallings(signal));

/** The mean seconds from one change of sign to the next. NaN if there are not two. */
export const halfPeriod = (signal) => meanInterval([...fallings(signal), ...fallings(signal.map((x) => -x))].sort((a, b) => a - b));
