import { Mesh, MeshBasicMaterial, PlaneGeometry } from 'three';

import { range } from '../scene/geometry';
import { drawTexture } from '../scene/livery';

/** m. */
const PITCH = 0.01;
const SQUARES = 32;
const TEXELS = 1024;

function drawLines(pen: CanvasRenderingContext2D): void {
  const middle = TEXELS / 2;
  const ink = pen.createRadialGradient(middle, middle, 0, middle, middle, middle);
  ink.addColorStop(0.2, '#24497880');
  ink.addColorStop(1, '#24497800');
  pen.fillStyle = ink;
  for (const at of range(SQUARES).map((i) => (i * TEXELS) / SQUARES - 1)) {
    pen.fillRect(at, 0, 2, TEXELS);
    pen.fillRect(0, at, TEXELS, 2);
  }
}

/** Level squares that give the scale, and fade with distance. */
export class Grid {
  readonly object = new Mesh(
    new PlaneGeometry(SQUARES * PITCH, SQUARES * PITCH).rotateX(-Math.PI / 2),
    new MeshBasicMaterial({ map: drawTexture(TEXELS, TEXELS, drawLines), transparent: true, depthWrite: false }),
  );

  constructor(private readonly level: number) {
    this.object.renderOrder = 1;
  }

  /** It moves by whole squares, and so seems to stand still. */
  follow(x: number, z: number): void {
    this.object.position.set(x - (x % PITCH), this.level, z - (z % PITCH));
  }
}
