#!/usr/bin/env -S node --no-warnings --no-liftoff
// The chicane program compiled to WebAssembly. Skipping V8's baseline tier keeps warm-up out of the frame times.
import { readFileSync } from 'node:fs';
import { WASI } from 'node:wasi';

const wasi = new WASI({
  version: 'preview1',
  args: ['chicane', ...process.argv.slice(2)],
  env: { PWD: process.cwd() },
  preopens: { '/': '/' },
});
const bytes = readFileSync(new URL('../build/wasm/chicane-wasi.wasm', import.meta.url));
const { instance } = await WebAssembly.instantiate(bytes, wasi.getImportObject());
process.exitCode = wasi.start(instance);
