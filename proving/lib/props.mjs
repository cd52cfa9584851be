// The small things that scenes are made of: surfaces, a floor, a post and hinged bodies.
import { DEGREE, X, ZERO, turn } from './math.mjs';
import { addBody, box, createScene, sphere } from './scene.mjs';

export const space = (frames) => createScene({ frames, gravity: ZERO });
export const slick = { friction: 0 };
export const elastic = { friction: 0, restitution: 1 };
export const ALONG_Z = turn(X, 90 * DEGREE);
export const ghost = { mass_only: true };
export const addFloor = (scene, more, half = 50) => addBody(scene, 'fixed', [box([half, 0.5, half], more)], { position: [0, -0.5, 0] });

/** A fixed body to hang joints on, `distance` metres out of everything's way. */
export const addPost = (scene, distance = 100) => addBody(scene, 'fixed', [sphere(0.001)], { position: [0, 0, distance] });

/** Adds a dynamic body on a hinge; the anchor is the child's origin unless `hinge` gives one. */
export function attach(scene, parent, colliders, state, hinge) {
  const child = addBody(scene, 'dynamic', colliders, state);
  scene.hinges.push({ parent, child, anchor: state.position, ...hinge });
  return child;
}
