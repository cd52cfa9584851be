import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';

const headers = readdirSync('include/chicane').map((name) => `include/chicane/${name}`);
const textOf = (paths) => paths.map((path) => readFileSync(path, 'utf8')).join('');

test('the tour calls every public function', () => {
  const functions = [...textOf(headers).matchAll(/^CHI_API [^(]*\b(chi_\w+)\(/gm)].map(([, name]) => name);
  const tour = textOf(['tests/api/tour_worlds.c', 'tests/api/tour_races.c']);
  assert.ok(functions.length > 90);
  assert.deepEqual(functions.filter((name) => !tour.includes(`${name}(`)), []);
});

test('each header stands alone in C99 and in C++11', () => {
  const strict = ['-fsyntax-only', '-Iinclude', '-Wall', '-Wextra', '-Wpedantic', '-Werror'];
  assert.equal(execFileSync('gcc', [...strict, '-std=c99', '-xc', ...headers], { encoding: 'utf8' }), '');
  assert.equal(execFileSync('g++', [...strict, '-std=c++11', '-xc++', ...headers], { encoding: 'utf8' }), '');
});
