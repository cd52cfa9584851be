// The energy and the momenta of a scene's dynamic bodies in one frame of a trace.
import { IDENTITY, ZERO, add, compose, cross, dot, inverse, largest, range, rotate, scale, smallest, sub, sum, toWorld } from './math.mjs';
import { GRAVITY } from './scene.mjs';

/** Principal moments per kilogram. */
export const GYRATION = {
  sphere: ({ radius: r }) => [0.4 * r * r, 0.4 * r * r, 0.4 * r * r],
  box: ({ half: [x, y, z] }) => [(y * y + z * z) / 3, (x * x + z * z) / 3, (x * x + y * y) / 3],
  cylinder: ({ radius: r, half_height: h }) => [(r * r) / 4 + (h * h) / 3, (r * r) / 2, (r * r) / 4 + (h * h) / 3],
};

const moving = (scene) => range(scene.bodies.length).filter((b) => scene.bodies[b].type === 'dynamic');

/** Mass, place, velocity, spin and own angular momentum of every collider that has mass. */
function pieces(scene, frame) {
  return moving(scene).flatMap((b) => {
    const [pose, parts] = [frame[b], scene.bodies[b].colliders.filter((c) => c.mass)];
    const at = (c) => toWorld(pose, c.position ?? ZERO);
    const centre = scale(parts.map((c) => scale(at(c), c.mass)).reduce(add), 1 / sum(parts.map((c) => c.mass)));
    return parts.map((c) => {
      const q = compose(pose.rotation, c.rotation ?? IDENTITY);
      const own = rotate(q, rotate(inverse(q), pose.spin).map((w, i) => w * c.mass * GYRATION[c.shape](c)[i]));
      return { mass: c.mass, at: at(c), velocity: add(pose.velocity, cross(pose.spin, sub(at(c), centre))), spin: pose.spin, own };
    });
  });
}

/** Joules of motion and of height, without those in springs. */
export const energy = (scene, frame) => sum(pieces(scene, frame).map((p) => p.mass * (dot(p.velocity, p.velocity) / 2 - dot(scene.gravity, p.at)) + dot(p.spin, p.own) / 2));
export const momentum = (scene, frame) => pieces(scene, frame).map((p) => scale(p.velocity, p.mass)).reduce(add);
export const angularMomentum = (scene, frame) => pieces(scene, frame).map((p) => add(p.own, scale(cross(p.at, p.velocity), p.mass))).reduce(add);

/** The most that the energy rises above and falls below its first value, in percent of `unitJ` (that value, by default). */
export function energyDrift(scene, trace, unitJ) {
  const values = trace.map((frame) => energy(scene, frame));
  const percent = (joules) => (100 * joules) / (unitJ ?? values[0]);
  return { gain_percent: percent(largest(values) - values[0]), loss_percent: percent(values[0] - smallest(values)) };
}

/** The most that the energy ever exceeds its start, in percent of what it has over the height `floor`. */
export function gainPercent(scene, trace, floor = 0) {
  const weight = GRAVITY * sum(pieces(scene, trace[0]).map((p) => p.mass));
  return energyDrift(scene, trace, energy(scene, trace[0]) - weight * floor).gain_percent;
}
