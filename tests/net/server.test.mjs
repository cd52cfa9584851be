// The guards of `view` and `serve`, over real sockets on loopback.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { after, test } from 'node:test';

import { PROGRAM, YARD, download, hello, open, sessionOf, start, until } from './support.mjs';

const [REFUSAL, WELCOME, WIRE] = [128, 129, 133];
const [GARBLED, RATE] = [6, 7];

const folder = mkdtempSync(join(tmpdir(), 'chicane-server-'));
after(() => rmSync(folder, { recursive: true }));

function write(path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}
write('secret.txt', 'secret');
write('site/index.html', 'home');
write('site/.hidden', 'secret');
write('site/assets/a b.wasm', 'x'.repeat(200_000));
write('site/assets/empty.mjs', '');
const VIEWER = ['--viewer', join(folder, 'site')];

/** Sends the path and the headers exactly as they are given, always to our own server. */
async function ask({ port }, path, options = {}) {
  const [response] = await once(request({ host: '127.0.0.1', port, path, ...options }).end(), 'response');
  return { status: response.statusCode, headers: response.headers, body: (await response.toArray()).join('') };
}

async function refusalOf(socket) {
  const last = (await socket.closed).at(-1);
  assert.equal(last[0], REFUSAL);
  return [last[1], last.subarray(2).toString()];
}

test('view serves the viewer, the track and the built-in tracks on loopback, until it is interrupted', async (t) => {
  const track = join(folder, '<img src=x onerror=alert(1)> "é".gltf');
  copyFileSync(YARD, track);
  const server = await start(t, ['view', track, ...VIEWER]);
  assert.equal(server.link.hostname, '127.0.0.1');
  const listening = `0100007F:${server.port.toString(16).toUpperCase().padStart(4, '0')} 00000000:0000 0A`;
  assert.ok(process.platform !== 'linux' || readFileSync('/proc/net/tcp', 'utf8').includes(listening));

  const home = await ask(server, '/?anything');
  assert.deepEqual([home.body, home.headers['content-type']], ['home', 'text/html; charset=utf-8']);
  assert.match(home.headers['content-security-policy'], /default-src 'self'/);
  const module = await ask(server, '/assets/a%20b.wasm');
  assert.deepEqual([module.body.length, module.headers['content-type']], [200_000, 'application/wasm']);
  assert.equal((await ask(server, '/assets/empty.mjs')).headers['content-type'], 'text/javascript');

  const session = await sessionOf(server);
  assert.deepEqual([session.mode, session.title], ['track', '<img src=x onerror=alert(1)> "é".gltf']);
  write('served.glb', await download(server, '/track.glb'));
  assert.equal(spawnSync(PROGRAM, ['admit', join(folder, 'served.glb'), '--cid', session.cid]).status, 0);
  assert.ok(session.tracks.includes('works'));
  assert.equal(Buffer.from(await download(server, '/tracks/works.glb')).toString('latin1', 0, 4), 'glTF');
  await assert.rejects(open(server), /404/);
  assert.equal((await server.stop('SIGINT')).status, 0);
});

test('no path leaves the site, and only GET is served', async (t) => {
  const server = await start(t, ['view', ...VIEWER]);
  const outside = ['/../secret.txt', '/%2e%2e/secret.txt', '/assets/..%2f..%2fsecret.txt', '/..\\secret.txt'];
  for (const path of [...outside, `/${folder}/secret.txt`, '/.hidden', '/assets', '/track.glb', `/${'a'.repeat(600)}`]) {
    const { status, body } = await ask(server, path);
    assert.ok([403, 404].includes(status) && !body.includes('secret'), `${path}: ${status}`);
  }
  assert.equal((await ask(server, '/', { method: 'POST' })).status, 405);
  await once(connect(server.port, '127.0.0.1').on('error', () => {}).end('\0\xff not HTTP\r\n\r\n').resume(), 'close');
  assert.equal((await ask(server, '/')).status, 200);
});

test("other sites' names and origins are refused, unless they were allowed", async (t) => {
  const allowed = ['--allow-host', 'races.test', '--allow-origin', 'https://game.test'];
  const server = await start(t, ['serve', YARD, ...VIEWER, ...allowed]);
  const here = server.link.host;
  const cases = [
    [{ host: `localhost:${server.port}` }, true],
    [{ host: 'RACES.test', origin: 'https://races.test' }, true],
    [{ origin: `http://${here}` }, true],
    [{ origin: 'https://game.test' }, true],
    [{ host: `evil.test:${server.port}`, origin: `http://evil.test:${server.port}` }, false],
    [{ host: '127.0.0.1.evil.test' }, false],
    [{ host: 'localhost:1@evil.test' }, false],
    [{ origin: 'http://evil.test' }, false],
    [{ origin: `http://${here}.evil.test` }, false],
    [{ origin: `http://127.0.0.1:${server.port + 1}` }, false],
    [{ origin: `http://${'a'.repeat(500)}.test` }, false],
    [{ origin: 'null' }, false],
  ];
  for (const [headers, welcome] of cases) {
    assert.equal((await ask(server, '/session.json', { headers })).status, welcome ? 200 : 403, JSON.stringify(headers));
    await (welcome ? (await open(server, { headers })).close() : assert.rejects(open(server, { headers }), /403/));
  }
  assert.ok(!JSON.stringify(await sessionOf(server)).includes(server.token));
  assert.match(server.token, /^[0-9a-f]{32}$/);
  assert.notEqual((await start(t, ['serve', YARD, ...VIEWER])).token, server.token);
});

test('a broken client is dropped with the reason, and the race goes on for the others', async (t) => {
  const server = await start(t, ['serve', YARD, ...VIEWER, '--players', '1', '--countdown', '0', '--json']);
  const session = await sessionOf(server);
  const spectator = await open(server);
  const parts = hello(session);
  spectator.send(parts.subarray(0, 5), { fin: false });
  spectator.send(parts.subarray(5));

  const faults = [
    [(socket) => socket.send(Buffer.alloc(1 << 20, 4)), GARBLED, /at most 1024 bytes/],
    [(socket) => socket.send('text'), GARBLED, /binary/],
    [(socket) => socket.send(Buffer.of(2, 0, 0)), GARBLED, /inputs/],
    [(socket) => Array.from({ length: 5000 }, () => socket.send(Buffer.alloc(9, 4))), RATE, /too many/],
  ];
  for (const [fault, code, reason] of faults) {
    const player = await open(server);
    player.send(hello(session, { token: server.token, name: '%s%n' }));
    await until(() => player.messages[0]?.[0] === WELCOME && spectator.messages.length > 5);
    fault(player);
    const refusal = await refusalOf(player);
    assert.equal(refusal[0], code);
    assert.match(refusal[1], reason);
  }
  const vanishing = await open(server);
  vanishing.send(hello(session, { token: server.token }), () => vanishing.terminate());

  const seen = spectator.messages.length;
  await until(() => spectator.messages.length > seen + 30);
  const { status, stdout, stderr } = await server.stop('SIGTERM');
  assert.equal(status, 0);
  assert.match(stderr, /turned away %s%n: /);
  const { frames, refusals } = JSON.parse(stdout);
  assert.equal(refusals, faults.length);
  assert.equal((await spectator.closed).filter(([type]) => type === WIRE).length, frames + 1);
});

test('the viewer is found beside an installed program, and its absence is explained', async (t) => {
  const installed = join(folder, 'prefix/bin/chicane');
  mkdirSync(dirname(installed), { recursive: true });
  copyFileSync(PROGRAM, installed);
  await assert.rejects(start(t, ['view'], installed), /the viewer's files are missing.*make viewer/);
  write('prefix/share/chicane/viewer/index.html', 'installed');
  assert.equal((await ask(await start(t, ['view'], installed), '/')).body, 'installed');
});

test('a port that is taken, a name for an address and more players than cars are refused', async (t) => {
  const server = await start(t, ['view', ...VIEWER]);
  await assert.rejects(start(t, ['view', ...VIEWER, '--port', String(server.port)]), /cannot listen on 127.0.0.1/);
  await assert.rejects(start(t, ['view', ...VIEWER, '--listen', 'localhost']), /numeric address/);
  assert.equal(spawnSync(PROGRAM, ['serve', YARD, '--players', '3', '--cars', '2']).status, 2);
});
