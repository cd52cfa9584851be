#!/usr/bin/env node
// Races the built-in cars with every kind of wheel and weapon, and wants no lost time and little sinking.
import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { largest, range, sum } from './lib/math.mjs';
import { readOptions, refuse } from './lib/options.mjs';

const USAGE = `usage: laps.mjs [options] -- PROGRAM [TRACK...]   races on the built-in tracks, and on each further TRACK

  --seeds N        starts for each track, speed and kind of car (default 3)
  --seed N         the first of them (default 1)
  --speeds A,B     m/s (default 2.5,5,8)
  --cars N         in a race, light, standard and heavy in turn (default 3)
  --frames N       of a race (default: one lap)
  --only PATTERN   a regular expression that picks races by names such as works/8/star+blade
  --jobs N         races at once (default: one for each core)`;

const MOST_SINK_M = 0.0005;
const TRACKS = ['circuit', 'snowy', 'urban', 'jungle', 'works'];
const BUILDS = ['light', 'standard', 'heavy'];
const KINDS = ['round', 'square', 'hexagon', 'star', 'spiked'].flatMap((wheels) =>
  ['', '+blade', '+launcher', '+blade+launcher'].map((weapons) => wheels + weapons));

const text = (fallback) => ({ type: 'string', default: fallback });
const { values, command: [program, ...furtherTracks] } = readOptions(USAGE, {
  seeds: text('3'), seed: text('1'), speeds: text('2.5,5,8'), cars: text('3'), frames: text(''), only: text(''), jobs: text(String(availableParallelism())),
});
const [seeds, firstSeed, cars, jobs] = [values.seeds, values.seed, values.cars, values.jobs].map(Number);
if (!program || ![seeds, firstSeed + 1, cars, jobs].every((count) => Number.isInteger(count) && count > 0)) {
  refuse(USAGE);
}

function wordsOf({ track, speed, kind, seed }) {
  const grid = range(Math.min(cars, BUILDS.length)).flatMap((i) => ['--car', `${BUILDS[(seed + i) % BUILDS.length]}+${kind}`]);
  const length = values.frames ? ['--frames', values.frames] : ['--laps', 1];
  return ['race', track, '--cars', cars, ...grid, '--speed', speed, '--seed', seed, ...length, '--debris', 'physical'].map(String);
}

/** The race's report, with its `fault` if it has one. A grid that does not fit is no fault of the physics. */
async function hold(race) {
  try {
    const report = JSON.parse((await promisify(execFile)(program, [...wordsOf(race), '--json'])).stdout);
    const sound = report.lost_time_s === 0 && report.deepest_sink_m <= MOST_SINK_M;
    return { report, fault: sound ? undefined : describe([report]) };
  } catch (error) {
    return /no room behind the start line/.test(error.stderr) ? { unstarted: true } : { fault: error.stderr?.trim() || error.message };
  }
}

function describe(reports) {
  const total = (key) => sum(reports.map((report) => report[key]));
  const sink = largest([0, ...reports.map((report) => report.deepest_sink_m)]);
  return `${total('lost_time_s').toPrecision(3)} s lost, ${total('stops')} stops, ${total('crush_frames')} frames with a crush, sinking ${(1000 * sink).toFixed(3)} mm`;
}

function summarise(name, results) {
  const count = (key) => results.filter((result) => result[key]).length;
  console.log(`${name}: ${count('report')} raced, ${count('fault')} failed, ${count('unstarted')} did not start; ${describe(results.flatMap(({ report }) => report ?? []))}`);
}

async function holdAll(races) {
  const results = [];
  const waiting = races.values();
  await Promise.all(range(jobs).map(async () => {
    for (const race of waiting) {
      const result = await hold(race);
      results.push(result);
      if (result.fault) {
        console.log(`FAIL ${program} ${wordsOf(race).join(' ')}: ${result.fault}`);
      }
    }
  }));
  return results;
}

const all = [];
for (const track of [...TRACKS, ...furtherTracks]) {
  for (const speed of values.speeds.split(',')) {
    const kinds = KINDS.filter((kind) => new RegExp(values.only).test(`${track}/${speed}/${kind}`));
    const results = await holdAll(kinds.flatMap((kind) => range(seeds).map((i) => ({ track, speed, kind, seed: firstSeed + i }))));
    if (results.length) {
      summarise(`${track} at ${speed} m/s`, results);
    }
    all.push(...results);
  }
}
summarise('laps', all);
process.exitCode = all.some(({ report }) => report) && !all.some(({ fault }) => fault) ? 0 : 1;
