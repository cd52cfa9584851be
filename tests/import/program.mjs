// Runs the program in a scratch folder.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { validateBytes } from 'gltf-validator';

const folder = mkdtempSync(join(tmpdir(), 'chicane é '));
after(() => rmSync(folder, { recursive: true }));

export const scratch = (name) => join(folder, name);
export const run = (...words) => spawnSync(process.env.CHICANE ?? 'build/chicane', words, { encoding: 'utf8' });

export function report(...words) {
  const { status, stdout, stderr } = run(...words, '--json');
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** Bakes a source, and checks what must hold of every baked file. */
export async function bakeAndCheck(source, ...options) {
  const [baked, again] = [scratch('baked.glb'), scratch('again.glb')];
  const summary = report('bake', source, '-o', baked, ...options);
  const bytes = readFileSync(baked);
  const { issues } = await validateBytes(new Uint8Array(bytes));
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), [], source);
  assert.equal(report('admit', baked, '--cid', summary.cid).cid, summary.cid);
  report('bake', baked, '-o', again);
  assert.ok(readFileSync(again).equals(bytes), `${source}: baking the baked file changed it`);
  return { ...summary, bytes, path: baked };
}
