// Every kind of text file that the program reads, as people save them and at sizes that nobody should.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { report, run, scratch } from '../import/program.mjs';

const TRACK = 'tests/samples/tracks/every-role.gltf';
const brief = ['--cars', '1', '--frames', '5'];

/** `words` is a command whose `hash` shows what the file meant. glTF's own keys and numbers are not forgiven. */
const KINDS = {
  scene: { sample: 'tests/samples/scenes/version-1.json', words: (path) => ['sim', path, '--frames', '5'] },
  car: { sample: 'tests/samples/cars/version-1.json', words: (path) => ['race', TRACK, '--car', path, ...brief] },
  track: { sample: TRACK, strict: true, words: (path) => ['race', path, ...brief] },
  tags: {
    sample: 'tests/samples/tracks/tags.json',
    strict: true,
    words: (path) => ['bake', TRACK, '--tags', path, '-o', scratch('tagged.glb')],
  },
};

const utf16 = (text) => Buffer.from(text, 'utf16le');
const ENCODINGS = {
  'a byte-order mark': (text) => `\ufeff${text}`,
  'CRLF': (text) => text.replaceAll('\n', '\r\n'),
  'UTF-16': (text) => utf16(`\ufeff${text}`),
  'big-endian UTF-16': (text) => utf16(`\ufeff${text}`).swap16(),
};
const SPELLINGS = {
  'capital keys': (text) => text.replace(/"\w+"(?=\s*:)/g, (key) => key.toUpperCase()),
  'numbers in quotes': (text) => JSON.stringify(JSON.parse(text), (_, value) => (typeof value === 'number' ? String(value) : value)),
};

function saved(contents) {
  writeFileSync(scratch('mon fichier été.json'), contents);
  return scratch('mon fichier été.json');
}

/** With 1 GB of address space. */
function assertRefusedInLittleMemory(words, cause) {
  const { status, stderr } = spawnSync('bash', ['-c', 'ulimit -v 1000000 && exec "$@"', '-', 'build/chicane', ...words], { encoding: 'utf8' });
  assert.equal(status, 1, stderr);
  assert.match(stderr, cause);
}

for (const [kind, { sample, strict, words }] of Object.entries(KINDS)) {
  const text = readFileSync(sample, 'utf8');

  test(`a ${kind} file means the same however it was saved`, () => {
    const meaning = (path) => (({ hash, cid }) => hash ?? cid)(report(...words(path)));
    const due = meaning(sample);
    for (const [habit, change] of Object.entries({ ...ENCODINGS, ...(strict ? {} : SPELLINGS) })) {
      assert.equal(meaning(saved(change(text))), due, habit);
    }
  });

  test(`a slip in a ${kind} file is refused with its line`, () => {
    const lines = text.split('\n');
    for (const slip of ['// a comment', "'quoted': 1,", '“curly”: 1,', ',']) {
      const { status, stderr } = run(...words(saved(lines.toSpliced(2, 0, slip).join('\r\n'))));
      assert.equal(status, 1, slip);
      assert.match(stderr, /(été\.json|tags): line 3\b/, slip);
    }
  });

  test(`a ${kind} file past a limit is refused`, () => {
    assertRefusedInLittleMemory(words(saved(`{"a":${'['.repeat(100_000)}`)), /deeper than the limit/);
    assertRefusedInLittleMemory(words(saved(`{"a":[${'0,'.repeat(17 << 20)}0]}`)), /more values than the limit/);
    const huge = saved('{');
    truncateSync(huge, 2 ** 31);
    assertRefusedInLittleMemory(words(huge), /limit/);
  });
}
