// The example of docs/authoring.md, really exported. `make authoring` installs Blender for it.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { bakeAndCheck, report, scratch } from './program.mjs';

test('the first track exports, bakes and is lapped', { skip: spawnSync('blender', ['--version']).error && 'there is no Blender' }, async () => {
  execFileSync('blender', ['--background', '--python-exit-code', '1', '--python', 'examples/first_track.py', '--', scratch('first.glb')]);
  const { warnings, entities, route_points, checkpoints, path } = await bakeAndCheck(scratch('first.glb'));
  assert.deepEqual({ warnings, entities, route_points, checkpoints }, { warnings: [], entities: 2, route_points: 24, checkpoints: 1 });
  const [{ laps, respawns }] = report('race', path, '--cars', '1', '--laps', '2').cars;
  assert.deepEqual({ laps, respawns }, { laps: 2, respawns: 0 });
});
