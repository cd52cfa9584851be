// Any program with the `sim` command of README.md.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { IDENTITY, ZERO, range } from '../lib/math.mjs';

function parseTrace(scene, csv) {
  const atRest = ({ position = ZERO, rotation = IDENTITY }) => ({ position, rotation, velocity: ZERO, spin: ZERO });
  const trace = range(scene.frames + 1).map(() => scene.bodies.map((body) => (body.type === 'fixed' ? atRest(body) : undefined)));
  for (const line of csv.trim().split('\n').slice(1)) {
    const [frame, body, ...n] = line.split(',').map(parseFloat);
    if (!trace[frame] || !scene.bodies[body]) {
      throw new Error(`the trace has a row for no frame or body of the scene: ${line}`);
    }
    trace[frame][body] = { position: n.slice(0, 3), rotation: n.slice(3, 7), velocity: n.slice(7, 10), spin: n.slice(10, 13) };
  }
  return trace;
}

/** Options: `command`, the words before `sim`; `flags`, words to put after it. */
export function run(scene, { command, flags = [] }) {
  const folder = mkdtempSync(join(tmpdir(), 'proving-'));
  try {
    const [sceneFile, traceFile] = [join(folder, 'scene.json'), join(folder, 'trace.csv')];
    writeFileSync(sceneFile, JSON.stringify(scene));
    const words = [...command.slice(1), 'sim', sceneFile, '--trace', traceFile, '--json', ...flags];
    const cost = JSON.parse(execFileSync(command[0], words, { encoding: 'utf8', timeout: 120_000 }));
    return { trace: parseTrace(scene, readFileSync(traceFile, 'utf8')), cost };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
