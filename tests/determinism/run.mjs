#!/usr/bin/env node
// usage: run.mjs [TARGET...]   checks golden.txt on the named targets, or on all
//        run.mjs --update      writes golden.txt from the release build
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { brokenPromises, differences } from './golden.mjs';
import { TARGETS } from './targets.mjs';

process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
const GOLDEN = 'tests/determinism/golden.txt';
const SHOWN_FAULTS = 8;
const golden = readFileSync(GOLDEN, 'utf8');

function update() {
  execFileSync('scripts/build.sh', ['release', 'vectors'], { stdio: 'inherit' });
  const results = TARGETS.release.run();
  const faults = [...results.split('\n').filter((line) => line.includes(' FAILED ')), ...brokenPromises(golden, results)];
  if (faults.length) {
    console.error(`${faults.join('\n')}\n${GOLDEN} stays as it was. If the physics changed, raise its version in src/base/version.c.`);
    return 1;
  }
  writeFileSync(GOLDEN, results);
  return 0;
}

async function faultsOf(name) {
  try {
    execFileSync('scripts/setup.sh', ['build', ...TARGETS[name].groups], { stdio: 'inherit' });
    return differences(golden, await TARGETS[name].run(name));
  } catch (error) {
    return [error.message, ...String(error.stdout ?? '').split('\n').filter((line) => /\berror\b:|undefined/.test(line))];
  }
}

async function check(names) {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const name of names) {
    const lack = TARGETS[name].lacks?.();
    if (lack) {
      counts.skipped++;
      console.log(`skip ${name}: this machine lacks ${lack}`);
      continue;
    }
    const faults = await faultsOf(name);
    counts[faults.length ? 'failed' : 'passed']++;
    console.log([`${faults.length ? 'FAIL' : 'ok  '} ${name}`, ...faults.slice(0, SHOWN_FAULTS)].join('\n     '));
  }
  console.log(`determinism: ${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
  return counts.failed ? 1 : 0;
}

const words = process.argv.slice(2);
if (words.join() === '--update') {
  process.exitCode = update();
} else if (words.every((word) => Object.hasOwn(TARGETS, word))) {
  process.exitCode = await check(words.length ? words : Object.keys(TARGETS));
} else {
  console.error(`usage: run.mjs --update | [TARGET...]\ntargets: ${Object.keys(TARGETS).join(' ')}`);
  process.exitCode = 2;
}
