import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';

import { load } from 'chicane';

import { ballsOverFloor, range, refuses, run, trackSource } from './support.mjs';

/** Live bytes on the JavaScript side. */
function heapBytes() {
  globalThis.gc();
  return process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
}

function rollbackRound(world) {
  const [snapshot, poses] = [new Uint8Array(world.snapshotCapacity), world.readPoses()];
  return () => {
    const saved = world.save(snapshot);
    world.step();
    world.restore(saved);
    world.readPoses(poses);
  };
}

// As reported in dimforge/rapier#990.
test('100,000 rounds of save, step, restore and reading poses leave memory flat', async () => {
  const chicane = await load();
  const round = rollbackRound(ballsOverFloor(chicane, 4));
  range(2000).forEach(round);
  const [moduleBefore, heapBefore] = [chicane.memoryBytes, heapBytes()];
  for (let i = 0; i < 100_000; i++) {
    round();
  }
  assert.equal(chicane.memoryBytes, moduleBefore);
  assert.ok(heapBytes() - heapBefore < 500_000, 'the heap grew by more than 5 bytes a round');
});

test('such a round makes no object for each body', async () => {
  const chicane = await load();
  // The least of several samples is one in which the collector did not run.
  const garbageOfRound = (bodies) => {
    const round = rollbackRound(ballsOverFloor(chicane, bodies));
    const samples = range(6).map(() => {
      globalThis.gc();
      const before = getHeapStatistics().used_heap_size;
      range(10).forEach(round);
      return (getHeapStatistics().used_heap_size - before) / 10;
    });
    return Math.min(...samples.filter((bytes) => bytes > 0));
  };
  const [few, many] = [garbageOfRound(1), garbageOfRound(1001)];
  // A round's own garbage varies by a few kilobytes with how far it has been optimised; the smallest object has 12 bytes.
  assert.ok((many - few) / 1000 < 8, `${few} bytes with 1 body, and ${many} with 1,001`);
});

test('everything goes on working after the memory has grown', async () => {
  const chicane = await load();
  const [world, twin] = [ballsOverFloor(chicane, 2), ballsOverFloor(await load(), 2)];
  const [poses, before] = [world.readPoses(), chicane.memoryBytes];
  chicane.computeCid(new Uint8Array(2 * before));
  assert.ok(chicane.memoryBytes > 2 * before);
  assert.deepEqual(run(world, 20), run(twin, 20));
  assert.deepEqual(world.readPoses(poses), twin.readPoses());
});

test('disposing works in any order, gives everything back, and makes later use an error', async () => {
  const chicane = await load();
  const baked = chicane.bake(trackSource('circuit')).bytes;
  const cycle = () => {
    const track = chicane.admit(baked);
    const stage = chicane.createStage({ track });
    const [race, frame] = [stage.createRace(), stage.createRenderFrame()];
    const [peer, recorder] = [race.createPeer(), stage.createRecorder(race)];
    track.dispose();
    stage[Symbol.dispose]();
    frame.capture(race);
    race.dispose();
    race.dispose();
    assert.notEqual(peer.advance(), null);

    assert.ok(race.disposed && race.world.disposed);
    refuses(() => race.hash(), 'argument', /^the race has been disposed$/);
    refuses(() => race.world.hash(), 'argument', /^the world has been disposed$/);
    refuses(() => chicane.createRace({ track }), 'argument', /^the track has been disposed$/);
    peer.dispose();
    recorder.add([{}], []);
    recorder.dispose();
    frame.dispose();
  };
  range(2).forEach(cycle);
  const before = chicane.memoryBytes;
  range(4).forEach(cycle);
  assert.equal(chicane.memoryBytes, before);
});

test("a world's peer can act on it after it has been disposed, until the peer is too", async () => {
  const world = ballsOverFloor(await load(), 1);
  let given;
  const peer = world.createPeer({ playerCount: 0, inputSize: 0, beforeStep: (seen) => (given = seen).setEnabled(1, false) });
  world.dispose();
  peer.advance();
  assert.equal(given.getBody(1).enabled, false);
  peer.dispose();
  refuses(() => given.getBody(1), 'argument', /disposed/);
});

test('what is forgotten is freed', async () => {
  const chicane = await load();
  const forget = async () => {
    ballsOverFloor(chicane, 50);
    await setImmediate();
    globalThis.gc();
    await setImmediate();
  };
  const empty = chicane.memoryBytes;
  await forget();
  const one = chicane.memoryBytes - empty;
  for (let i = 0; i < 20; i++) {
    await forget();
  }
  assert.ok(chicane.memoryBytes - empty <= 4 * one);
});

test('objects of two instances do not mix', async () => {
  const [ours, theirs] = [await load(), await load()];
  const track = theirs.bake(trackSource('circuit'));
  refuses(() => ours.createRace({ track }), 'argument', /another call of load/);
  refuses(() => theirs.createRace({ track, cars: [track] }), 'argument', /^cars\[0\] is of another kind/);
});
