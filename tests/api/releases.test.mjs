// Each folder of tests/samples/releases is named after a commit, and holds files of that commit as they were.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

const RELEASES = 'tests/samples/releases';

for (const commit of readdirSync(RELEASES)) {
  const skip = spawnSync('git', ['cat-file', '-e', `${commit}^{commit}`]).status !== 0 && 'this checkout lacks the commit';
  test(`the copy of release ${commit} is unchanged`, { skip }, () => {
    const copyOf = (path) => join(RELEASES, commit, path);
    const paths = readdirSync(copyOf(''), { recursive: true }).filter((path) => statSync(copyOf(path)).isFile());
    assert.ok(paths.length > 0);
    assert.deepEqual(paths.filter((path) => !readFileSync(copyOf(path)).equals(execFileSync('git', ['show', `${commit}:${path}`]))), []);
  });
}
