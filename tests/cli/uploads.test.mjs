// The bound on a frame's work, counted and not timed, for costly cars and tracks.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { UPLOADS, raceWords } from '../../bench/uploads.mjs';
import { report, scratch } from '../import/program.mjs';

const race = (...words) => report('race', ...words, '--seed', '1', '--frames', '150');

function saved(name) {
  writeFileSync(scratch(name), UPLOADS[name]());
  return scratch(name);
}

test('no frame with an upload takes four times the budget of eight cars', () => {
  const budget = 100 * (1000 + 8 * (8 + 2));
  // These two take seconds to bake, so they are left to the benchmark.
  for (const name of Object.keys(UPLOADS).filter((file) => !/slivers|gravel/.test(file))) {
    const { work_max: work } = race(...raceWords(name, saved(name)));
    assert.ok(work > 0 && work < 4 * budget, `${name}: ${work}`);
  }
});

test('debris that cars plough through is never held still', () => {
  const { broken, lost_time_s: lost } = report('race', 'works', '--speed', '8', '--seed', '1', '--laps', '1', '--debris', 'physical');
  assert.ok(broken > 0);
  assert.equal(lost, 0);
});
