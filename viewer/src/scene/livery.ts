import { CanvasTexture, SRGBColorSpace } from 'three';

export interface Livery {
  number: number;
  name: string;
  body: string;
  accent: string;
}

const COLOURS = [
  ['Red', '#e8382f', '#ffffff'],
  ['Blue', '#1f74e8', '#ffffff'],
  ['Yellow', '#ffc21a', '#1b1e25'],
  ['Green', '#17b26a', '#ffffff'],
  ['White', '#f4f5f7', '#e8382f'],
  ['Violet', '#8f4fe8', '#ffe14d'],
  ['Orange', '#ff7a1f', '#ffffff'],
  ['Cyan', '#19c3d6', '#1b1e25'],
];

export function liveryOf(car: number): Livery {
  const [name, body, accent] = COLOURS[car % COLOURS.length];
  return { number: car + 1, name, body, accent };
}

export function drawTexture(width: number, height: number, draw: (pen: CanvasRenderingContext2D) => void): CanvasTexture {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  draw(canvas.getContext('2d')!);
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace, anisotropy: 4 });
}

/** The car's number in a disc. */
export function drawRoundel(pen: CanvasRenderingContext2D, livery: Livery, x: number, y: number, radius: number): void {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  Object.assign(pen, { fillStyle: livery.body, strokeStyle: livery.accent, lineWidth: radius / 6 });
  pen.fill();
  pen.stroke();
  const font = `bold ${1.3 * radius}px system-ui, sans-serif`;
  Object.assign(pen, { fillStyle: livery.accent, font, textAlign: 'center', textBaseline: 'middle' });
  pen.fillText(String(livery.number), x, y + 0.08 * radius);
}

/** The bodywork as seen from above, with the nose at the top. */
export function paintwork(livery: Livery): CanvasTexture {
  return drawTexture(128, 352, (pen) => {
    pen.fillStyle = livery.body;
    pen.fillRect(0, 0, 128, 352);
    pen.fillStyle = livery.accent;
    pen.fillRect(51, 0, 10, 352);
    pen.fillRect(67, 0, 10, 352);
    drawRoundel(pen, livery, 64, 78, 25);
  });
}
