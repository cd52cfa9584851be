import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { test } from 'node:test';

import { checkout, launchBrowser } from './support.mjs';

const PAGES = {
  '/': '<!doctype html>',
  '/fall.js': `
    import { load } from './index.js';
    export async function fall() {
      const chicane = await load();
      const builder = chicane.createBuilder();
      builder.addCollider(builder.addBody(), { shape: { type: 'sphere', radius: 0.01 }, mass: 1 });
      const world = builder.build().createWorld();
      world.step();
      return world.readPoses()[1];
    }`,
  '/worker.js': `import { fall } from './fall.js'; fall().then(postMessage);`,
};

test('the package runs in a page and in a worker, straight from a file server', async (t) => {
  const server = createServer(async ({ url }, response) => {
    const body = PAGES[url] ?? (await readFile(join(checkout, 'js/dist', url)).catch(() => ''));
    response.setHeader('content-type', extname(url) === '.js' ? 'text/javascript' : 'text/html').end(body);
  });
  const [browser] = await Promise.all([launchBrowser(), once(server.listen(0, '127.0.0.1'), 'listening')]);
  t.after(() => browser.close().finally(() => server.close()));

  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const [inPage, inWorker] = await page.evaluate(async () => [
    await (await import('/fall.js')).fall(),
    await new Promise((resolve, reject) => {
      Object.assign(new Worker('worker.js', { type: 'module' }), { onmessage: ({ data }) => resolve(data), onerror: reject });
    }),
  ]);
  assert.ok(Math.abs(inPage + 9.81 / 2 / 60 ** 2) < 1e-7);
  assert.equal(inWorker, inPage);
});
