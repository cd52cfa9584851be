// What a trace must be before anything is measured on it.
import { length, range } from './math.mjs';

const SIZES = { position: 3, rotation: 4, velocity: 3, spin: 3 };

const isWhole = (pose) => Object.entries(SIZES).every(([key, size]) => pose?.[key]?.length === size);
const isFinitePose = (pose) => Object.keys(SIZES).every((key) => pose[key].every(Number.isFinite));
const isLaunched = ({ type, velocity, spin }) => type !== 'fixed' && [velocity, spin].some((v) => v && length(v) > 0);
const placesIn = (frame) => frame.map(({ position, rotation }) => [position, rotation]).join();

/** Returns the trace, or throws if it could pass a limit by what it lacks. */
export function checkTrace(scene, trace) {
  if (!(scene.frames > 0) || scene.bodies.every(({ type }) => type === 'fixed')) {
    throw new Error('the scene has no frame to step, or no body that can move');
  }
  if (trace?.length !== scene.frames + 1) {
    throw new Error(`the trace has ${trace?.length ?? 0} frames, and needs ${scene.frames + 1}`);
  }
  for (const frame of range(trace.length)) {
    for (const body of range(scene.bodies.length)) {
      if (!isWhole(trace[frame]?.[body])) {
        throw new Error(`the trace lacks all or part of body ${body} in frame ${frame}`);
      }
      if (!isFinitePose(trace[frame][body])) {
        throw new Error(`the trace holds a number that is not finite, for body ${body} in frame ${frame}`);
      }
    }
  }
  const start = placesIn(trace[0]);
  if (scene.bodies.some(isLaunched) && trace.every((frame) => placesIn(frame) === start)) {
    throw new Error('a body starts with speed, but nothing in the trace moves');
  }
  return trace;
}
