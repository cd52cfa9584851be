// What stands beside any race: the start gate, stands, flags and bridge piers.
import type { Course, Span } from '../kit/course.ts';
import { chequeredLine } from '../kit/road.ts';
import { SIDES, TURN, cycle, range, steps } from '../kit/math.ts';
import type { Random } from '../kit/math.ts';
import { Mesh, box, cone, darker, drum, gable, panel } from '../kit/mesh.ts';
import type { Colour } from '../kit/mesh.ts';

export const WHITE = 0xf7f4ec;
export const INK = 0x2a2e3a;
const CROWD = [0xe2483d, 0xf6c445, 0x3f8fd2, WHITE, 0x37b08a, 0xef8a3c];

/** Five rows of three, from the top left. */
const LETTERS: Record<string, string> = {
  A: '###' + '# #' + '###' + '# #' + '# #',
  C: '###' + '#  ' + '#  ' + '#  ' + '###',
  E: '###' + '#  ' + '## ' + '#  ' + '###',
  H: '# #' + '# #' + '###' + '# #' + '# #',
  I: '###' + ' # ' + ' # ' + ' # ' + '###',
  N: '###' + '# #' + '# #' + '# #' + '# #',
};

function lettering(word: string, dot: number, colour: Colour): Mesh {
  const mesh = new Mesh();
  for (const letter of range(word.length)) {
    for (const i of range(15).filter((cell) => LETTERS[word[letter]][cell] === '#')) {
      const column = 4 * letter + (i % 3) + 1 - 2 * word.length;
      mesh.put(panel(dot, dot, colour), column * dot, (4 - Math.floor(i / 3)) * dot, 0);
    }
  }
  return mesh;
}

/** A gantry with lights, over a chequered line. */
export function startGate(course: Course, start: number, colour: Colour): Mesh {
  const span = course.width(start) + 0.16;
  const gate = new Mesh().put(box(span + 0.1, 0.11, 0.05, colour), 0, 0.3, 0);
  gate.put(box(span + 0.13, 0.014, 0.07, WHITE), 0, 0.41, 0).put(box(0.2, 0.04, 0.03, INK), 0, 0.26, 0);
  for (const side of SIDES) {
    gate.put(box(0.04, 0.36, 0.04, WHITE), (side * span) / 2, -0.06, 0);
    gate.put(box(0.07, 0.13, 0.07, INK), (side * span) / 2, -0.06, 0);
    gate.put(flag(colour, 0.16), (side * span) / 2, 0.42, 0);
    gate.add(lettering('CHICANE', 0.014, WHITE), { at: [0, 0.32, side * 0.027], yaw: side < 0 ? TURN / 2 : 0 });
  }
  for (const i of range(4)) {
    gate.add(drum(0.012, 0.036, 8, 0x5fe08a), { at: [0.046 * (i - 1.5), 0.28, -0.018], pitch: TURN / 4 });
  }
  return chequeredLine(course, start).add(gate, course.pose(start));
}

export function flag(colour: Colour, height = 0.3): Mesh {
  const pole = new Mesh().put(drum(0.004, height + 0.03, 3, WHITE), 0, -0.03, 0);
  return pole.face(
    [
      [0, height, 0],
      [0, height - 0.06, 0],
      [0.1, height - 0.03, 0.015],
    ],
    colour,
  );
}

export function flags(course: Course, span: Span, side: number, colours: readonly Colour[]): Mesh {
  const mesh = new Mesh();
  steps(span.from, span.to, 0.42).forEach((distance, i) => {
    mesh.add(flag(cycle(colours, i)), { at: course.edge(distance, side, 0.1) });
  });
  return mesh;
}

/** Rows of spectators who face +Z, under a striped roof. */
export function grandstand(random: Random, length: number, roof: Colour): Mesh {
  const stand = new Mesh();
  for (const row of range(5)) {
    const [y, z] = [0.05 + 0.04 * row, 0.16 - 0.08 * row];
    stand.put(box(length, y + 0.05, 0.08, 0xb9bec8, 0xdfe2e6), 0, -0.05, z);
    for (const x of steps(0.05 - length / 2, length / 2 - 0.05, 0.055).filter(() => random.chance(0.7))) {
      stand.put(drum(0.017, 0.045, 3, random.pick(CROWD)), x, y, z);
    }
  }
  steps(0.08 - length / 2, length / 2 - 0.08, 0.16).forEach((x, i, all) => {
    stand.add(box(all[1] - all[0], 0.012, 0.3, cycle([roof, WHITE], i)), { at: [x, 0.42, -0.09], pitch: -0.16 });
    stand.put(box(0.012, 0.45, 0.012, WHITE), x, -0.05, -0.2);
  });
  return stand;
}

export function tent(colour: Colour): Mesh {
  const roof = new Mesh().add(cone(0.17, 0.09, 4, colour), { at: [0, 0.09, 0], yaw: TURN / 8 });
  return roof.put(box(0.21, 0.13, 0.21, WHITE), 0, -0.04, 0).put(panel(0.09, 0.075, darker(colour, 0.6)), 0, 0, 0.107);
}

/** Its door faces +Z. */
export function house(wall: Colour, roof: Colour, window: Colour): Mesh {
  const mesh = new Mesh().put(box(0.42, 0.32, 0.3, wall), 0, -0.15, 0).put(gable(0.42, 0.13, 0.3, wall), 0, 0.17, 0);
  for (const side of SIDES) {
    mesh.add(box(0.48, 0.022, 0.25, roof), { at: [0, 0.22, side * 0.09], pitch: side * 0.71 });
    mesh.put(box(0.06, 0.06, 0.306, window), side * 0.125, 0.06, 0);
  }
  mesh.put(box(0.426, 0.06, 0.08, window), 0, 0.09, 0).put(box(0.045, 0.14, 0.045, 0x8b8f9a), 0.11, 0.24, -0.04);
  return mesh.put(panel(0.065, 0.12, darker(wall, 0.55)), 0, 0, 0.153);
}

/** Piers from the road's underside down to `floor`, at each distance. */
export function piers(course: Course, distances: readonly number[], floor: number, colour: Colour): Mesh {
  const mesh = new Mesh();
  for (const distance of distances) {
    const [width, drop] = [course.width(distance), course.height(distance) - floor];
    const pier = new Mesh().put(box(width + 0.07, 0.04, 0.09, colour), 0, -0.07, 0);
    for (const side of SIDES) {
      pier.put(box(0.06, drop - 0.07, 0.06, colour), side * 0.36 * width, -drop, 0);
    }
    mesh.add(pier, course.pose(distance));
  }
  return mesh;
}
