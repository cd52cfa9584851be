// What becomes of an output file when its name is taken, the disk is full, or the user interrupts.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { report, run, scratch } from '../import/program.mjs';

const SCENE = 'tests/samples/scenes/version-1.json';
const TRACK = 'tests/samples/recordings/yard.gltf';

function copyOf(path) {
  const copy = scratch(basename(path));
  copyFileSync(path, copy);
  return copy;
}

function emptyFolder(name) {
  mkdirSync(scratch(name));
  return scratch(name);
}

test('no output replaces an input, under any name', () => {
  const cases = [
    [SCENE, (file, alias) => ['sim', file, '--trace', alias]],
    [SCENE, (file, alias) => ['sim', file, '--save', alias]],
    [TRACK, (file, alias) => ['race', file, '--frames', '1', '--record', alias]],
    ['tests/samples/cars/version-1.json', (file, alias) => ['race', TRACK, '--car', file, '--frames', '1', '--record', alias]],
  ];
  for (const [sample, words] of cases) {
    const file = copyOf(sample);
    const { status, stderr } = run(...words(file, `${scratch('.')}/./${basename(file)}`));
    assert.equal(status, 1, stderr);
    assert.match(stderr, /replace its own input/);
    assert.deepEqual(readFileSync(file), readFileSync(sample));
  }
});

test('a run can be carried on in one snapshot, which a trace may not replace', () => {
  const snapshot = scratch('run.bin');
  report('sim', SCENE, '--frames', '5', '--save', snapshot);
  report('sim', SCENE, '--frames', '10', '--resume', snapshot, '--save', snapshot);
  assert.equal(run('sim', SCENE, '--resume', snapshot, '--trace', snapshot).status, 1);
  assert.equal(run('sim', SCENE, '--save', snapshot, '--trace', snapshot).status, 2);
  const resumed = report('sim', SCENE, '--frames', '15', '--resume', snapshot, '--upgrade');
  assert.deepEqual([resumed.frames, resumed.hash], [5, report('sim', SCENE, '--frames', '15').hash]);
  assert.equal(run('sim', SCENE, '--upgrade').status, 2);
});

test('an interrupted simulation leaves nothing', async () => {
  const folder = emptyFolder('interrupted');
  const outputs = ['--trace', join(folder, 'trace.csv'), '--save', join(folder, 'last.bin')];
  const child = spawn('build/chicane', ['sim', SCENE, '--frames', '1000000', ...outputs], { stdio: 'ignore' });
  const ended = once(child, 'exit');
  while (child.exitCode === null && !readdirSync(folder).some((name) => statSync(join(folder, name)).size > 10_000)) {
    await setTimeout(10);
  }
  child.kill('SIGINT');
  assert.deepEqual(await ended, [null, 'SIGINT']);
  assert.deepEqual(readdirSync(folder), []);
});

test('a recording that cannot be written stops the race, and what there is of it plays', () => {
  const folder = emptyFolder('full');
  const words = ['race', TRACK, '--cars', '2', '--frames', '1000000000', '--record', join(folder, 'race.chr')];
  const limited = ['-c', 'trap "" XFSZ && ulimit -f 64 && exec "$@"', '-', 'build/chicane', ...words];
  const { status, stderr } = spawnSync('bash', limited, { encoding: 'utf8', timeout: 60_000 });
  const [part, ...others] = readdirSync(folder);
  assert.deepEqual([status, others], [1, []], stderr);
  assert.match(stderr, new RegExp(`cannot write.*kept in .*${part}`, 's'));
  const { end, frames, difference } = JSON.parse(run('verify', join(folder, part), '--json').stdout);
  assert.deepEqual([end, frames > 100, difference], ['cut', true, undefined]);
});
