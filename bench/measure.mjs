// Each measurement is made once, when a row first asks for it.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { run as runCommand } from '../proving/engines/command.mjs';
import { largest, quantile, range, smallest } from '../proving/lib/math.mjs';
import { FRAME_S } from '../proving/lib/scene.mjs';
import { MODELS, costOf } from './bake.mjs';
import { SCENES, wallShots, withoutEntities } from './work.mjs';

const FOLDER = 'build/bench';
const PROGRAMS = {
  native: ['release', 'chicane_program', 'build/release/chicane'],
  plain: ['plain', 'chicane_program', 'build/plain/chicane'],
  wasm: ['wasm', 'chicane_program', 'scripts/chicane-wasm.mjs'],
  fragments: ['release', 'bench_fragments', 'build/release/bench_fragments'],
};

function once(work) {
  const known = new Map();
  return (...words) => {
    const key = JSON.stringify(words);
    if (!known.has(key)) {
      known.set(key, work(...words));
    }
    return known.get(key);
  };
}

function written(name, contents) {
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(`${FOLDER}/${name}`, contents);
  return `${FOLDER}/${name}`;
}

const program = once((name) => {
  const [preset, target, path] = PROGRAMS[name];
  execFileSync('scripts/build.sh', [preset, target], { encoding: 'utf8' });
  return path;
});
const sceneOf = once((name) => SCENES[name]());
const sceneFile = once((name) => written(`${name}.json`, JSON.stringify(sceneOf(name))));

/** Seconds from the first time that each car crosses the start line to the second. */
function lapTimes(scene, flags) {
  const { trace } = runCommand(scene, { command: [program('native')], flags });
  return [...new Set(scene.hinges.map(({ parent }) => parent))].map((chassis) => {
    const crossings = range(trace.length - 1).flatMap((frame) => {
      const [[x, , before], [, , after]] = [trace[frame][chassis].position, trace[frame + 1][chassis].position];
      // The line is a quarter of the way round, so that every car is up to speed.
      return x > 0 && before > -2 && after <= -2 ? [frame + (before + 2) / (before - after)] : [];
    });
    return (crossings[1] - crossings[0]) * FRAME_S;
  });
}

/** Options: `repeats` of each of our runs; `peers`, which is "run", "reuse" or "skip". */
export function createMeasurements({ repeats, peers }) {
  const runs = (name, words) => range(repeats).map(() => JSON.parse(execFileSync(program(name), words, { encoding: 'utf8' })));
  const medians = once((name, ...words) => {
    const all = runs(name, words);
    const median = (key) => (typeof all[0][key] === 'number' ? quantile(all.map((run) => run[key]), 0.5) : all[0][key]);
    return Object.fromEntries(Object.keys(all[0]).map((key) => [key, median(key)]));
  });
  const sim = (scene, name = 'native', ...flags) => medians(name, 'sim', sceneFile(scene), '--json', ...flags);
  const race = (track) => medians('native', 'race', track, '--cars', '8', '--frames', '600', '--json');

  const peer = once(async (engine, scene) => {
    const file = `${engine}.${scene}.json`;
    if (peers === 'skip') {
      return {};
    }
    if (peers === 'reuse' && existsSync(`${FOLDER}/${file}`)) {
      return JSON.parse(readFileSync(`${FOLDER}/${file}`, 'utf8'));
    }
    const { cost } = (await import(`../proving/engines/${engine}.mjs`)).run(sceneOf(scene), {});
    written(file, JSON.stringify(cost));
    return cost;
  });

  // Every run of a shot does the same work, so the quickest is the one that the system disturbed least.
  const worstFrame = (scene) =>
    smallest(runs('native', ['sim', written('shot.json', JSON.stringify(scene)), '--json']).map((run) => run.step_max_us));

  function lapErrorPercent() {
    const scene = { ...sceneOf('lanes'), frames: 480 };
    const fine = ['--substeps', String(16 * sim('lanes').substeps), '--residual', '0.00001', '--iterations', '1000'];
    const [ours, converged] = [lapTimes(scene, []), lapTimes(scene, fine)];
    return Math.max(...ours.map((time, car) => 100 * Math.abs(time / converged[car] - 1)));
  }

  return {
    sim,
    race,
    peer,
    lapErrorPercent,
    bake: once((model, triangles) =>
      costOf(program('native'), ['bake', written('source.glb', MODELS[model](triangles)), '-o', `${FOLDER}/baked.glb`], repeats)),
    worstShotFrame: () => largest(wallShots().map(([, scene]) => worstFrame(scene))),
    bareWorks: () => race(written('bare-works.glb', withoutEntities('assets/tracks/works.glb'))),
    fragments: () => medians('fragments'),
  };
}
