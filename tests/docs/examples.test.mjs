// A code block that follows a line <!-- examples/NAME --> in the README or the manual has to be that file, which is run:
// the C ones by CTest, and the JavaScript ones by js/test/tarball.test.mjs.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { test } from 'node:test';

const root = new URL('../../', import.meta.url);
const read = (path) => readFileSync(new URL(path, root), 'utf8');
const pagesIn = (folder) =>
  readdirSync(new URL(folder, root))
    .filter((name) => name.endsWith('.md'))
    .map((name) => folder + name);

const quotes = ['./', 'docs/', 'js/']
  .flatMap(pagesIn)
  .flatMap((page) =>
    [...read(page).matchAll(/<!-- (examples\/\S+) -->\s*(?:```\w*\n(.*?)```)?/gs)].map(([, example, code]) => ({ page, example, code })),
  );

for (const { page, example, code } of quotes) {
  test(`${page} quotes ${example} as it is`, () => assert.equal(code, read(example)));
}

test('every example is quoted somewhere', () => {
  const quoted = new Set(quotes.map(({ example }) => example));
  const examples = readdirSync(new URL('examples/', root)).map((name) => `examples/${name}`);
  assert.deepEqual(examples.filter((example) => !quoted.has(example)), []);
});
