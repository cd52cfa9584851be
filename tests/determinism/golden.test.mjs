import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { brokenPromises, differences } from './golden.mjs';

const GOLDEN = 'tests/determinism/golden.txt';
const results = (version, hash) => `heap depends-on ${version}\nheap hash ${hash}\n`;

test('a result may change only together with its version', () => {
  assert.equal(brokenPromises(results(1, 'aa'), results(1, 'bb')).length, 1);
  assert.equal(brokenPromises(results(1, 'aa'), `${results(1, 'bb')}heap depends-on another-input\n`).length, 1);
  assert.deepEqual(brokenPromises(results(1, 'aa'), results(2, 'bb')), []);
  assert.deepEqual(brokenPromises(results(1, 'aa'), `${results(1, 'aa')}heap later cc\n`), []);
});

test('a target must give every line and no other', () => {
  assert.deepEqual(differences(results(1, 'aa'), results(1, 'aa').replaceAll('\n', '\r\n')), []);
  assert.deepEqual(differences(results(1, 'aa'), results(1, 'bb')), ['got      heap hash bb', 'expected heap hash aa']);
});

test('no commit gave other results under the present versions', (t) => {
  const git = (...words) => spawnSync('git', words, { encoding: 'utf8' });
  const log = git('log', '--format=%H', '--', GOLDEN);
  if (log.status !== 0) {
    return t.skip('this is not a git checkout');
  }
  for (const commit of log.stdout.split('\n').filter(Boolean)) {
    assert.deepEqual(brokenPromises(git('show', `${commit}:./${GOLDEN}`).stdout, readFileSync(GOLDEN, 'utf8')), [], commit);
  }
});
