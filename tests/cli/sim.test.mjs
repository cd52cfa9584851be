// The sim command, and the conventions that every command shares.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readFileSync, readdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

const [NATIVE, WASM] = ['build/chicane', 'build/chicane-wasm'];
const [CRASH, HEAP] = ['wall-crash', 'heap'].map((name) => `tests/samples/scenes/${name}.json`);
const folder = mkdtempSync(join(tmpdir(), 'chicane é '));
after(() => rmSync(folder, { recursive: true }));

const run = (words, program = NATIVE) => spawnSync(program, words, { encoding: 'utf8' });

function sim(words, program) {
  const { status, stdout, stderr } = run(['sim', ...words, '--json'], program);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

function assertFails(words, dueStatus, ...phrases) {
  const { status, stdout, stderr } = run(words);
  assert.deepEqual([status, stdout], [dueStatus, ''], stderr);
  for (const phrase of phrases) {
    assert.ok(stderr.includes(phrase), `"${phrase}" is not in: ${stderr}`);
  }
}

function written(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

test('sim reports the promised keys, and traces every moving body at every frame', () => {
  const trace = join(folder, 'trace.csv');
  const report = sim([CRASH, '--trace', trace]);
  assert.match(report.hash, /^[0-9a-f]{16}$/);
  for (const key of ['step_p50_us', 'step_p95_us', 'step_max_us', 'snapshot_bytes', 'save_us', 'restore_us', 'hits', 'world_bytes']) {
    assert.ok(report[key] > 0, key);
  }
  const [header, ...rows] = readFileSync(trace, 'utf8').trim().split('\n');
  assert.equal(header, 'frame,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz');
  assert.equal(rows.length, 31 * 9);
  assert.deepEqual(rows[0].split(',').slice(2, 5).map(Number), JSON.parse(readFileSync(CRASH)).bodies[1].position);
});

test('threads and rollback leave the hash alone, and each setting changes it', () => {
  const { hash } = sim([CRASH]);
  for (const flags of [['--threads', '2'], ['--threads=7'], ['--rollback', '8']]) {
    assert.equal(sim([CRASH, ...flags]).hash, hash, flags.join(' '));
  }
  for (const flag of ['--ccd-policy=0', '--ccd-budget=2', '--substeps=9', '--residual=1e-5', '--iterations=1']) {
    assert.notEqual(sim([CRASH, flag]).hash, hash, flag);
  }
});

test('a snapshot saved natively resumes in WebAssembly, and the reverse', () => {
  const snapshot = join(folder, 'snapshot');
  const { hash } = sim([HEAP, '--frames', '60']);
  for (const [saver, resumer] of [[NATIVE, WASM], [WASM, NATIVE]]) {
    sim([HEAP, '--frames', '25', '--save', snapshot], saver);
    const resumed = sim([HEAP, '--frames', '60', '--resume', snapshot], resumer);
    assert.deepEqual([resumed.frames, resumed.hash], [35, hash]);
  }
  assertFails(['sim', HEAP, '--resume', snapshot, '--ccd-budget', '2'], 1, snapshot, 'ccd_budget');
  assertFails(['sim', HEAP, '--resume', snapshot, '--work-budget', '7'], 1, snapshot, 'work_budget');
});

test('a missing, cut, wrong or huge file is refused by name', () => {
  const huge = written('huge.json', '');
  truncateSync(huge, 2 ** 31);
  const causes = [
    [join(folder, 'missing.json'), 'No such file'],
    [folder, 'directory'],
    [written('cut.json', readFileSync(CRASH).subarray(0, 500)), 'line 1'],
    [written('wrong.json', '{"asset": {}}'), 'not a scene'],
    [huge, 'limit of 128 MiB'],
  ];
  for (const [path, cause] of causes) {
    assertFails(['sim', path, '--json'], 1, path, cause);
  }
});

test('text from a file cannot steer the terminal', () => {
  const scene = written('escape.json', JSON.stringify({ 'format': 'chicane-scene', '\u001b[2J\u009b': 1 }));
  const { stderr } = run(['sim', scene]);
  assert.match(stderr, /has no key "[^"]*\[2J/);
  assert.ok(!stderr.includes('\u001b') && !stderr.includes('\u009b'));
});

test('an output appears whole or not at all, and through a link', () => {
  const trace = written('kept.csv', 'before');
  const before = readdirSync(folder);
  assertFails(['sim', CRASH, '--trace', trace, '--save', join(folder, 'no', 'folder')], 1, 'cannot write');
  assertFails(['sim', CRASH, '--trace', '/dev/full'], 1, 'No space left');
  assert.deepEqual([readFileSync(trace, 'utf8'), readdirSync(folder)], ['before', before]);

  const link = join(folder, 'link.csv');
  symlinkSync(trace, link);
  sim([CRASH, '--trace', link]);
  assert.ok(lstatSync(link).isSymbolicLink() && readFileSync(trace, 'utf8').startsWith('frame,'));
});

test('wrong usage gets status 2 and the reason', () => {
  assertFails([], 2, 'usage:');
  assertFails(['fly'], 2, 'no command "fly"');
  assertFails(['sim'], 2, 'needs SCENE');
  assertFails(['sim', CRASH, 'more'], 2, 'did not expect "more"');
  assertFails(['sim', CRASH, '--speed', '1'], 2, 'no option --speed');
  assertFails(['sim', CRASH, '--trace'], 2, 'needs a value');
  assertFails(['sim', CRASH, '--json=1'], 2, 'takes no value');
  for (const value of ['0', '65', '1.5', '2x', '', 'nan']) {
    assertFails(['sim', CRASH, '--threads', value], 2, 'from 1 to 64');
  }
});

test('options take every form, in any order', () => {
  const track = 'assets/tracks/circuit.glb';
  const forms = [(out) => [track, '-o', out], (out) => [`-o=${out}`, track], (out) => [`--output=${out}`, '--', track]];
  for (const [index, form] of forms.entries()) {
    const out = join(folder, `form-${index}.glb`);
    assert.equal(run(['bake', ...form(out)]).status, 0);
    assert.ok(lstatSync(out).isFile());
  }
  assertFails(['bake', track, '-o'], 2, '--output needs a value');
  assertFails(['bake', track, '-x'], 2, 'no option -x');
  assertFails(['sim', '-'], 1, '-: cannot open');
  assertFails(['sim', '--', '--json'], 1, '--json: cannot open');
});

test('every command has help, and a place in the manual and in docs/commands.md', () => {
  const commands = [...readFileSync('cli/commands/commands.def', 'utf8').matchAll(/^COMMAND\((\w+)\)/gm)].map((match) => match[1]);
  const [manual, page] = [run(['--manual']).stdout.replaceAll('\\-', '-'), readFileSync('docs/commands.md', 'utf8')];
  assert.ok(commands.includes('sim'));
  for (const name of commands) {
    const { status, stdout } = run([name, '--help']);
    assert.ok(status === 0 && stdout.startsWith(`usage: chicane ${name} `), name);
    assert.ok(page.includes(`\`${name} `) || page.includes(`\`${name}\``), name);
    for (const [option] of stdout.matchAll(/--[a-z-]+/g)) {
      assert.ok(manual.includes(option), option);
    }
  }
  assert.match(run(['--version']).stdout, /^chicane \d+\.\d+\.\d+\nphysics \S+\n$/);
});

test('a needle whose tip has caught behind a seam comes free', () => {
  const { stops, deepest_sink_m: deepest } = sim(['tests/samples/scenes/snagged-needle.json']);
  assert.equal(stops, 0);
  assert.ok(deepest < 0.0005);
});

test('under policy 2 the core of a sheet that is 10 mm into a bend stays inside it', () => {
  const trace = join(folder, 'sheet.csv');
  sim(['tests/samples/scenes/sunken-sheet.json', '--trace', trace]);
  const [, , x, , z] = readFileSync(trace, 'utf8').trim().split('\n').at(-1).split(',').map(Number);
  assert.ok(Math.hypot(x, z + 2) < 2, `it is at ${x}, ${z}`);
});
