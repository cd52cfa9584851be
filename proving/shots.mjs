#!/usr/bin/env node
// The random-shots gate at any size. A failing shot's scene is kept, so that it can be replayed.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KINDS, randomShot, randomShots } from './cases/random-shots.mjs';
import { run } from './engines/command.mjs';
import { runCase, short } from './lib/judge.mjs';
import { randomSource } from './lib/math.mjs';
import { readOptions, refuse } from './lib/options.mjs';

const USAGE = 'usage: shots.mjs [--count N] [--seed N] [--keep FOLDER] [--flag=WORD] -- PROGRAM [WORD...]';

const text = (fallback) => ({ type: 'string', default: fallback });
const { values, command } = readOptions(USAGE, { count: text('10000'), seed: text('1'), keep: text('build/shots'), flag: { type: 'string', multiple: true, default: [] } });
const [count, seed] = [values.count, values.seed].map(Number);
if (!command.length || !(count > 0) || ![count, seed].every(Number.isInteger)) {
  refuse(USAGE);
}

const random = randomSource(seed);
const total = { escaped: 0, failed: 0, deepest: 0 };
for (let i = 0; i < count; i++) {
  const kind = KINDS[i % KINDS.length];
  const shot = randomShot(random, kind);
  const { figures, faults } = runCase(randomShots, shot, (scene) => run(scene, { command, flags: values.flag }));
  total.escaped += figures.escaped ?? 0;
  total.deepest = Math.max(total.deepest, figures.sink_mm ?? 0);
  if (faults.length) {
    const file = join(values.keep, `${seed}-${i}-${kind}.json`);
    mkdirSync(values.keep, { recursive: true });
    writeFileSync(file, JSON.stringify(shot.scene));
    console.log(`${file}: ${faults.join('; ')}`);
    total.failed++;
  }
}
console.log(`${count} shots: ${total.escaped} escaped, ${total.failed} failed, deepest sinking ${short(total.deepest)} mm`);
process.exitCode = total.failed ? 1 : 0;
