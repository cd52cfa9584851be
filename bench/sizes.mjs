// Scenes that come in any size. All keep moving, so that nothing in them sleeps.
import { X, Y, Z, add, range, scale } from '../proving/lib/math.mjs';
import { addFloor, addPost, attach, slick, space } from '../proving/lib/props.mjs';
import { addBody, box, createScene, cube, cylinder, sphere } from '../proving/lib/scene.mjs';

const FRAMES = 60;
const RADIUS = 0.01;
const ball = (more) => sphere(RADIUS, { mass: 0.01, ...more });

/** Place `i` of a square grid of `count`, about the origin, on two axes. */
function onGrid(i, count, pitch, [across, along] = [X, Z]) {
  const side = Math.ceil(Math.sqrt(count));
  return add(scale(across, pitch * ((i % side) - side / 2)), scale(along, pitch * (Math.floor(i / side) - side / 2)));
}

/** Balls drift together, near enough to each other to be one island. */
const formation = (place) => (count) => {
  const scene = space(FRAMES);
  range(count).forEach((i) => addBody(scene, 'dynamic', [ball()], { position: place(i, count, 2.1 * RADIUS), velocity: [0, -0.2, 0] }));
  return scene;
};

const studs = (count, more) => range(count).map((i) => ball({ position: onGrid(i, count, 3 * RADIUS), ...more }));

/** One body slides on its studs, over a floor or over a tile for each stud. */
const sled = (tiled) => (count) => {
  const scene = createScene({ frames: FRAMES });
  if (tiled) {
    const tile = (i) => box([1.5 * RADIUS, RADIUS, 1.5 * RADIUS], { position: onGrid(i, count, 3 * RADIUS), group: 1, ...slick });
    addBody(scene, 'fixed', range(count).map(tile), { position: [0, -RADIUS, 0] });
  } else {
    addFloor(scene, slick);
  }
  addBody(scene, 'dynamic', studs(count, slick), { position: [0, RADIUS, 0], velocity: [0.005, 0, 0] });
  return scene;
};

/** Two sheets of studs slide past each other, a millimetre apart. */
function compounds(count) {
  const scene = space(FRAMES);
  [1, -1].forEach((side) => addBody(scene, 'dynamic', studs(count), { position: [0, side * 1.05 * RADIUS, 0], velocity: [side * 0.01, 0, 0] }));
  return scene;
}

function trays(count) {
  const scene = createScene({ frames: FRAMES });
  for (const i of range(count)) {
    const [position, velocity] = [onGrid(i, count, 0.2), [0.05, 0, 0]];
    addBody(scene, 'kinematic', [box([0.05, RADIUS, 0.05])], { position, velocity });
    addBody(scene, 'dynamic', [ball()], { position: add(position, [0, 2 * RADIUS, 0]), velocity });
  }
  return scene;
}

/** One box rides on turntables that all lie in the same place. */
function turntables(count) {
  const scene = createScene({ frames: FRAMES });
  const motion = { curve: 'continuous', axis: Y, turn: 1, period: 8 };
  range(count).forEach((i) => addBody(scene, 'kinematic', [cylinder(0.5, RADIUS)], { position: onGrid(i, count, 0.001), motion }));
  addBody(scene, 'dynamic', [cube(RADIUS, { mass: 0.01 })], { position: [0.2, 2 * RADIUS, 0] });
  return scene;
}

/** It starts level, and swings down. */
function rope(count) {
  const LINK = 0.04;
  const scene = createScene({ frames: 2 * FRAMES });
  const bar = box([0.4 * LINK, 0.08 * LINK, 0.08 * LINK], { mass: 0.005 });
  range(count).reduce((parent, i) => attach(scene, parent, [bar], { position: [LINK * (i + 0.5), 0, 0] }, { anchor: [LINK * i, 0, 0], axis: Z }), addPost(scene));
  return scene;
}

/** Each axis is timed at `size` and at ten times that. */
export const AXES = {
  column: { size: 100, of: 'balls in a column', scene: formation((i, _, pitch) => scale(Y, pitch * i)) },
  wall: { size: 100, of: 'balls in a wall', scene: formation((i, count, pitch) => onGrid(i, count, pitch, [Y, Z])) },
  sheet: { size: 100, of: 'balls in a sheet', scene: formation((i, count, pitch) => onGrid(i, count, pitch)) },
  diagonal: { size: 100, of: 'balls on a diagonal', scene: formation((i, _, pitch) => scale([0, 0.6, 0.8], pitch * i)) },
  colliders: { size: 100, of: 'colliders on one body', scene: sled(false) },
  tiles: { size: 100, of: 'colliders on as many tiles', scene: sled(true) },
  compounds: { size: 100, of: 'colliders on each of two bodies', scene: compounds },
  trays: { size: 100, of: 'kinematic trays with a ball each', scene: trays },
  turntables: { size: 10, of: 'overlapping turntables', scene: turntables },
  rope: { size: 10, of: 'links of a swinging rope', scene: rope },
};
