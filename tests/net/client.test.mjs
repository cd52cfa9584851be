// The npm package's client against the native server.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { join, load } from 'chicane';
import { WebSocket, WebSocketServer } from 'ws';

import { ServerClock } from '../../js/dist/net/clock.js';
import { YARD, delayed, download, start, until } from './support.mjs';

const chicane = await load();

async function host(t, ...options) {
  const server = await start(t, ['serve', YARD, '--json', '--countdown', '1', ...options]);
  const track = chicane.admit(await download(server, '/track.glb'));
  const enter = async (more) => {
    const client = await join(chicane, { url: server.socket, track, WebSocket, ...more });
    t.after(() => client.close());
    return client;
  };
  return { server, track, enter };
}

/** Every frame has an input of its own, so every prediction is wrong. */
const fidget = (client) => client.update({ throttle: 128 + ((client.renderFrame.frame * 37) % 128) });

function drive(clients, done = () => clients.every(({ phase }) => phase === 'over')) {
  return until(() => {
    for (const client of clients) {
      client.events = [...(client.events ?? []), ...fidget(client)];
      assert.ifError(client.error);
    }
    return done();
  });
}

test("the clock is told by the quickest ping, and the lead by the median's", () => {
  const clock = new ServerClock();
  assert.equal(clock.frameAt(0), undefined);
  const frameAt = (ms) => (ms - 500) * 0.06;
  for (const [sent, there, back] of [[1000, 50, 350], [1250, 50, 50], [1500, 90, 50]]) {
    clock.add(sent, sent + there + back, frameAt(sent + there));
  }
  assert.ok(Math.abs(clock.frameAt(2000) - frameAt(2000)) < 1e-9);
  assert.ok(Math.abs(clock.frameOnArrival(2000) - frameAt(2070)) < 1e-9);
});

test('players on a slow line and a late spectator end where the server does', async (t) => {
  const { server, enter } = await host(t, '--players', '2', '--cars', '3', '--frames', '240', '--debris', 'physical');
  const relay = await delayed(t, server, 50);
  const first = await enter({ url: relay.socket, token: server.token, name: 'é'.repeat(40) });
  await until(() => first.roster.length > 0);
  assert.equal(first.phase, 'lobby');
  const players = [first, await enter({ token: server.token, name: 'two\nlines' })];
  await drive(players, () => first.renderFrame.frame > 140);
  const spectator = await enter({ url: relay.socket });
  await drive([...players, spectator]);

  const { hash, frames, cars } = JSON.parse((await server.ended).stdout);
  assert.deepEqual(spectator.roster.map(({ name }) => name), ['é'.repeat(32), 'two lines', '']);
  for (const client of [...players, spectator]) {
    assert.deepEqual([client.hash, client.renderFrame.frame], [hash, frames]);
    assert.deepEqual(client.renderFrame.broken, first.renderFrame.broken);
  }
  for (const { race, car } of players) {
    assert.equal(race.hash(), hash);
    assert.deepEqual([cars[car].agreed_frame, cars[car].agreed_hashes], [240, 9]);
  }
  assert.equal(first.renderFrame.broken[0], 1);
  assert.ok(first.events.some(({ type }) => type === 'break'));
  assert.deepEqual(first.events, players[1].events);
  assert.deepEqual(cars.map(({ driver }) => driver), ['é'.repeat(32), 'two lines', null]);
  assert.deepEqual([cars[2].name, cars[2].finish_time_s], [first.stage.cars[2].name, null]);
});

test('a lone player whose inputs come late takes the word of the server, and can leave and come back', async (t) => {
  const { server, enter } = await host(t, '--players', '1', '--frames', '300');
  const relay = await delayed(t, server, 0);
  const player = await enter({ url: relay.socket, token: server.token });
  await drive([player], () => player.renderFrame.frame > 30);
  relay.delay = 200;
  await drive([player], () => player.renderFrame.frame > 130);
  player.close();
  await until(() => server.printed.stderr.includes('has left'));

  const again = await enter({ token: server.token });
  assert.ok(again.race.frame > 100);
  await until(() => again.phase === 'over' || again.error); // with no call of update, as in a hidden tab
  const { hash, cars } = JSON.parse((await server.ended).stdout);
  assert.equal(again.hash, hash);
  assert.ok(cars[0].late_inputs > 0);
});

test('refusals carry the reason', async (t) => {
  const { server, track, enter } = await host(t, '--players', '1', '--countdown', '0');
  await assert.rejects(enter({ token: 'guess' }), { name: 'RefusalError', code: 'token' });
  const other = chicane.bake(readFileSync(YARD), { scale: 2 });
  await assert.rejects(enter({ track: other }), { code: 'track', message: new RegExp(other.info.cid) });
  const older = join({ physicsVersion: 'older' }, { url: server.socket, track, WebSocket });
  await assert.rejects(older, { code: 'physics', message: /"older"/ });

  const cheat = await enter({ token: server.token });
  assert.throws(() => cheat.update({ throttle: 256 }), { code: 'argument' });
  cheat.race.world.setEnabled(cheat.race.getEntity(2).body, false);
  await until(() => (cheat.update(), cheat.phase === 'closed'));
  assert.equal(cheat.error.code, 'desync');

  const spectator = await enter();
  await server.stop('SIGKILL');
  await until(() => spectator.phase === 'closed');
  assert.match(spectator.error.message, /connection to the server was lost/);
});

test('a server that sends nonsense ends the connection with an error', async (t) => {
  const track = chicane.bake(readFileSync(YARD));
  const welcome = (car) => Buffer.concat([Buffer.of(129, car), chicane.createStage({ track }).description]);
  const mock = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(mock, 'listening');
  t.after(() => mock.close());
  const cases = [
    [['text'], /sent text/],
    [[Buffer.of(77)], /unknown type 77/],
    [[welcome(255).subarray(0, 90)], /cut short/],
    [[welcome(5), Buffer.of(131)], /no car/],
    [[welcome(255), Buffer.of(130, 0, 2, 1)], /cut short/],
    [[welcome(255), Buffer.of(133, 1, 0, 0, 0, 0, 0, 0)], /wire message/],
  ];
  for (const [messages, reason] of cases) {
    mock.once('connection', (socket) => messages.forEach((message) => socket.send(message)));
    await assert.rejects(async () => {
      const client = await join(chicane, { url: `ws://127.0.0.1:${mock.address().port}/race`, track, WebSocket });
      await drive([client]);
    }, reason);
  }
});
