// Writes src/generated/abi.ts from the C headers, so that no layout or signature is ever stated twice: a change in C
// either carries over or fails the type check. Run from js/; CLANG names the compiler.
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { emit } from './emit.js';
import { readHeaders } from './headers.js';

const headersIn = (directory: string) =>
  readdirSync(directory)
    .filter((name) => name.endsWith('.h') && name !== 'scene.h')
    .sort()
    .map((name) => join(directory, name));

const paths = [...headersIn('../include/chicane'), ...headersIn('native')];
mkdirSync('src/generated', { recursive: true });
writeFileSync('src/generated/abi.ts', emit(readHeaders(process.env.CLANG ?? 'clang-19', '../include', paths)));
