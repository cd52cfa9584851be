// Measurements on a trace: trace[frame][body] = { position, rotation, velocity, spin }.
import { IDENTITY, Y, ZERO, compose, dot, inverse, largest, length, mean, range, rotate, sub, toWorld } from './math.mjs';
import { FRAME_S, triples } from './scene.mjs';

/** The level floor at the origin, as a list of planes. */
export const GROUND = [{ normal: Y, offset: 0 }];

const level = (v) => Math.hypot(v[0], v[2]);

/** Percent of moving frames in which a body covers less than 0.8 of the level distance that its velocity calls for. */
export function cutFramesPercent(trace, bodies) {
  const cut = bodies.flatMap((body) =>
    range(trace.length - 1).flatMap((f) => {
      const [before, after] = [trace[f][body], trace[f + 1][body]];
      const due = Math.min(level(before.velocity), level(after.velocity)) * FRAME_S;
      return due < 0.002 ? [] : [level(sub(after.position, before.position)) < 0.8 * due ? 100 : 0];
    }),
  );
  return cut.length ? mean(cut) : NaN;
}

/** Level metres per second that a body really covers from frame `from` on. */
export function groundSpeed(trace, body, from) {
  const steps = range(trace.length - 1 - from).map((i) => level(sub(trace[from + i + 1][body].position, trace[from + i][body].position)));
  return mean(steps) / FRAME_S;
}

const REACH = {
  sphere: (c) => c.radius,
  capsule: (c, d) => c.half_height * Math.abs(d[1]) + c.radius,
  box: (c, d) => dot(c.half, d.map(Math.abs)),
  cylinder: (c, d) => c.half_height * Math.abs(d[1]) + c.radius * Math.hypot(d[0], d[2]),
  hull: (c, d) => largest(triples(c.points).map((p) => dot(p, d))),
};

/** How far a body at `pose` extends along the world unit vector `direction`, measured from the world origin. */
export function reach(body, pose, direction) {
  return largest(
    body.colliders.map((c) => {
      const local = rotate(inverse(compose(pose.rotation, c.rotation ?? IDENTITY)), direction);
      return dot(toWorld(pose, c.position ?? ZERO), direction) + REACH[c.shape](c, local);
    }),
  );
}

/** The deepest that any of the bodies gets behind any of the planes, in millimetres. */
export function sinkMm(scene, trace, bodies, planes) {
  const depth = (frame, body, { normal, offset }) =>
    dot(normal, frame[body].position) - offset > 0.3 ? 0 : reach(scene.bodies[body], frame[body], normal.map((x) => -x)) + offset;
  return 1000 * Math.max(0, largest(trace.flatMap((frame) => bodies.flatMap((body) => planes.map((p) => depth(frame, body, p))))));
}

/** 1 if any body's centre is ever more than a millimetre behind one of the planes, else 0. */
export function escaped(trace, bodies, planes) {
  const inside = (pose) => planes.every(({ normal, offset }) => dot(normal, pose.position) - offset > -0.001);
  return trace.every((frame) => bodies.every((body) => inside(frame[body]))) ? 0 : 1;
}

/** How much closer than `clearance` the centres of any two of the bodies come, in millimetres. */
export function overlapMm(frames, bodies, clearance) {
  let nearest = clearance;
  for (const frame of frames) {
    for (let i = 0; i < bodies.length; i++) {
      for (let j = 0; j < i; j++) {
        nearest = Math.min(nearest, length(sub(frame[bodies[i]].position, frame[bodies[j]].position)));
      }
    }
  }
  return 1000 * (clearance - nearest);
}

/** How far the bodies end from `homes` (their starts, by default), and their top speed in the last half second. */
export function stillness(trace, bodies, homes = bodies.map((b) => trace[0][b].position)) {
  return {
    drift_mm: 1000 * largest(bodies.map((b, i) => length(sub(trace.at(-1)[b].position, homes[i])))),
    jitter_mm_s: 1000 * largest(trace.slice(-30).flatMap((frame) => bodies.map((b) => length(frame[b].velocity)))),
  };
}

export const errorPercent = (value, right) => 100 * Math.abs(value / right - 1);
