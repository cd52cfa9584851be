// What a car meets on a course: the road, its walls and the route, and the paint and trim on them.
import { around, part } from './course.ts';
import type { Along, Course, Span } from './course.ts';
import type { Node } from './gltf.ts';
import { SIDES, cycle, lerp, pairs, range, steps } from './math.ts';
import type { Vec } from './math.ts';
import { Mesh, darker } from './mesh.ts';
import type { Colour } from './mesh.ts';

/** Too narrow for a car of 105 by 149 mm to turn in. */
export const LANE_WIDTH = 0.13;
/** With no lanes: three cars fit abreast, and one can spin, or be passed when it has. */
export const OPEN_ROAD = 0.36;
/** Between cross-sections. On a bend of 1.2 m a roller meets a new facet of wall every 4 degrees. */
const STEP = 0.08;
/** Paint floats this far above the road, so that a distant camera can still tell the two apart. */
export const PAINT_LIFT = 0.0008;
export const WALL_HEIGHT = 0.055;
/** Walls start this far below the road, so that no dip in it opens a gap. */
const FOOTING = 0.01;
const WALL_THICKNESS = 0.022;
const DIVIDER_THICKNESS = 0.005;

/** Sweeps a cross-section, given from left to right, along a span. */
export function sweep(
  span: Span,
  section: (distance: number) => Vec[],
  colour: (distance: number, strip: number) => Colour,
  step = STEP,
): Mesh {
  const mesh = new Mesh();
  for (const [from, to] of pairs(steps(span.from, span.to, step))) {
    const [near, far] = [section(from), section(to)];
    for (const i of range(near.length - 1)) {
      mesh.face([near[i], near[i + 1], far[i + 1], far[i]], colour((from + to) / 2, i));
    }
  }
  return mesh;
}

/** The offset of a line that keeps a share of the width: 0 is the left edge and 1 the right. */
export const across = (course: Course, distance: number, share: number): number =>
  (share - 0.5) * course.width(distance);

export const laneOffset = (course: Course, distance: number, lane: number, lanes: number): number =>
  across(course, distance, (lane + 0.5) / lanes);

/** The driving surface. It has three strips, because one would crease where a bend also climbs. */
export function surface(course: Course, span: Span, colour: (distance: number, strip: number) => Colour): Mesh {
  const section = (distance: number) => range(4).map((i) => course.point(distance, across(course, distance, i / 3)));
  return sweep(span, section, colour);
}

export interface WallStyle {
  colour: (distance: number, side: number) => Colour;
  height?: Along;
  /** How far the outer face reaches below the road. */
  skirt?: number;
}

/** Only the inner faces are solid. Their tops and backs, and the road's underside, are drawn. */
export function walls(course: Course, { colour, height = () => WALL_HEIGHT, skirt = 0.05 }: WallStyle): Node[] {
  const { lap } = course.plan;
  const [faces, trim] = [new Mesh(), new Mesh()];
  for (const side of SIDES) {
    const face = (d: number) => [course.edge(d, side, 0, -FOOTING), course.edge(d, side, 0, height(d))];
    const back = (d: number) => [
      course.edge(d, side, 0, height(d)),
      course.edge(d, side, WALL_THICKNESS, height(d)),
      course.edge(d, side, WALL_THICKNESS, -skirt),
    ];
    faces.add(sweep(lap, face, (d) => colour(d, side)));
    trim.add(sweep(lap, back, (d) => colour(d, side)));
  }
  const underside = (d: number) => SIDES.map((side) => course.edge(d, -side, WALL_THICKNESS, -skirt));
  trim.add(sweep(lap, underside, () => darker(colour(0, 1), 0.3), 2 * STEP));
  return [{ name: 'walls', tags: { role: 'wall' }, mesh: faces }, visual('wall trim', trim)];
}

/** The walls between lanes of equal width: sheets with no thickness, under a drawn rail. */
export function dividers(course: Course, lanes: number, colour: Colour, rail: Colour): Node[] {
  const [faces, trim] = [new Mesh(), new Mesh()];
  for (const i of range(lanes - 1)) {
    const at = (d: number, offset: number, lift: number) =>
      course.point(d, across(course, d, (i + 1) / lanes) + offset, lift);
    const sheet = (d: number) => [at(d, 0, 0), at(d, 0, 0.04)];
    const top = (d: number) => SIDES.map((side) => at(d, (side * DIVIDER_THICKNESS) / 2, 0.04));
    faces.add(sweep(course.plan.lap, sheet, () => colour));
    trim.add(sweep(course.plan.lap, top, () => rail));
  }
  return [{ name: 'dividers', tags: { role: 'wall' }, mesh: faces }, visual('divider rails', trim)];
}

/** Takes the colours in turn, changing with every `length` cross-sections of the walls. */
export function banded(course: Course, colours: readonly Colour[], length = 2): (distance: number) => Colour {
  const band = length * steps(0, course.plan.length, STEP)[1];
  return (distance) => cycle(colours, distance / band);
}

/** A painted line whose middle is `offset` from the centre line. */
export function line(course: Course, span: Span, offset: Along, width: number, colour: (d: number) => Colour): Mesh {
  const section = (d: number) => SIDES.map((side) => course.point(d, offset(d) + (side * width) / 2, PAINT_LIFT));
  return sweep(span, section, colour);
}

/** Arrowheads on the road, one for each distance. */
export function chevrons(course: Course, distances: number[], offset: number, size: number, colour: Colour): Mesh {
  const mesh = new Mesh();
  for (const distance of distances) {
    for (const side of SIDES) {
      const at = (ahead: number, out: number) =>
        course.point(distance + ahead * size, offset + side * out * size, PAINT_LIFT);
      mesh.face([at(0, 0), at(-0.6, 1), at(-0.1, 1), at(0.5, 0)], colour);
    }
  }
  return mesh;
}

export function chequeredLine(course: Course, start: number): Mesh {
  const [mesh, columns] = [new Mesh(), 12];
  const size = course.width(start) / columns;
  for (const row of range(3)) {
    for (const column of range(columns)) {
      const offset = () => laneOffset(course, start, column, columns);
      const colour = () => cycle([0xf7f4ec, 0x22252d], row + column);
      mesh.add(line(course, around(start + (row - 1) * size, size), offset, size, colour));
    }
  }
  return mesh;
}

/** Land and buildings, which only a car that has left the road, a shot or debris will meet. */
export const solid = (name: string, mesh: Mesh): Node => ({ name, tags: { role: 'ground' }, mesh });

export const visual = (name: string, mesh: Mesh): Node => ({ name, tags: { role: 'visual' }, mesh });

/** The racing line from `start`, three checkpoints on it, and a kill volume under everything. */
export function rules(course: Course, start: number): Node[] {
  const lap = { from: start, to: start + course.plan.length };
  const width = (distance: number) => course.width(distance % course.plan.length);
  const onRoad = (distance: number) => ({ ...course.pose(distance), pitch: course.pitch(distance) });
  const distances = steps(lap.from, lap.to, 0.25).slice(0, -1);
  const route = distances.map((distance, order) => ({
    name: `route ${order}`,
    tags: { role: 'route', order, width: width(distance) },
    pose: onRoad(distance),
  }));
  const checkpoints = range(3).map((i): Node => {
    const distance = part(lap, lerp(0.25, 0.75, i / 2));
    const half: Vec = [width(distance) / 2 + 0.05, 0.15, 0.1];
    return { name: `checkpoint ${i}`, tags: { role: 'checkpoint' }, pose: onRoad(distance), half };
  });
  const lowest = Math.min(...distances.map((distance) => course.point(distance)[1]));
  const kill: Node = { name: 'fall', tags: { role: 'kill' }, pose: { at: [0, lowest - 0.8, 0] }, half: [12, 0.5, 12] };
  return [{ name: 'route', children: route }, ...checkpoints, kill];
}
