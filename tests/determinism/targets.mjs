// Where the vectors run. Each target names its groups of scripts/setup.sh, and `run` returns the results' text.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { runVectors } from './module.mjs';

const INPUTS = readFileSync(new URL('inputs.txt', import.meta.url), 'utf8').trim().split('\n');

// A fused multiply-add rounds once where the others round twice, and a vector may not happen to reach it.
const FUSED = {
  x64: /\tvfn?m(add|sub)\w*/,
  arm64: /\t(fn?m(add|sub)|fn?ml[as])\b/,
  s390x: /\t(m[as][ed]br?|[vw]fn?m[as]\w*)\s/,
};

const output = (program, words, env) =>
  execFileSync(program, words, { encoding: 'utf8', maxBuffer: 1 << 30, env: { ...process.env, ...env } });

function buildPreset(preset) {
  output('scripts/build.sh', [preset, 'vectors']);
  return `build/${preset}`;
}

function buildVariant(name, variables) {
  const folder = `build/determinism/${name}`;
  const settings = Object.entries({ CHICANE_EXTRAS: 'OFF', ...variables }).map(([key, value]) => `-D${key}=${value}`);
  output('cmake', ['--preset', 'release', '-B', folder, ...settings]);
  output('cmake', ['--build', folder, '--target', 'vectors']);
  return folder;
}

function refuseFused(folder, objdump, processor) {
  const fused = output(objdump, ['-d', '--no-show-raw-insn', `${folder}/libchicane.a`]).match(FUSED[processor]);
  if (fused) {
    throw new Error(`the library holds the fused instruction ${fused[0].trim()}`);
  }
}

function runHere(folder) {
  refuseFused(folder, 'objdump', process.arch);
  return output(`${folder}/vectors`, INPUTS);
}

const native = (compiler, flags, simd = 'auto') => ({
  groups: compiler === 'gcc' ? [] : ['clang'],
  run: (name) => runHere(buildVariant(name, { CMAKE_C_COMPILER: compiler, CMAKE_C_FLAGS_RELEASE: flags, CHICANE_SIMD: simd })),
});

const needingAvx2 = (target) => ({
  ...target,
  lacks: () => (existsSync('/proc/cpuinfo') && /\bavx2\b/.test(readFileSync('/proc/cpuinfo', 'utf8')) ? '' : 'AVX2'),
});

const cross = (name, system, processor, compiler) =>
  buildVariant(name, {
    CMAKE_SYSTEM_NAME: system,
    CMAKE_SYSTEM_PROCESSOR: processor,
    CMAKE_C_COMPILER: compiler,
    CMAKE_EXE_LINKER_FLAGS: '-static',
  });

const emulated = (processor, nodeName) => ({
  groups: [processor],
  run(name) {
    const folder = cross(name, 'Linux', processor, `${processor}-linux-gnu-gcc`);
    refuseFused(folder, `${processor}-linux-gnu-objdump`, nodeName);
    return output(`qemu-${processor}`, [`${folder}/vectors`, ...INPUTS]);
  },
});

function runInWine(name) {
  const folder = cross(name, 'Windows', 'x86_64', 'x86_64-w64-mingw32-gcc');
  output('cmake', ['--build', folder, '--target', 'chicane_program']);
  refuseFused(folder, 'x86_64-w64-mingw32-objdump', 'x64');
  const env = { WINEPREFIX: resolve(folder, 'wine'), WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml=' };
  return output('wine', [`${folder}/vectors.exe`, ...INPUTS], env);
}

const wasmJob = () => ({
  module: readFileSync(`${buildPreset('wasm')}/vectors.wasm`, 'hex'),
  inputs: INPUTS.map((path) => ({ path, bytes: readFileSync(path, 'hex') })),
});

function onPath(program) {
  const found = process.env.PATH.split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  if (!found) {
    throw new Error(`${program} is not on the PATH`);
  }
  return found;
}

const inBrowser = (launch) => async () => {
  const job = wasmJob();
  const browser = await launch();
  try {
    return await (await browser.newPage()).evaluate(runVectors, job);
  } finally {
    await browser.close();
  }
};

const chromium = async () => (await import('playwright-core')).chromium.launch({ executablePath: onPath('chromium') });
const firefox = async () => (await import('puppeteer-core')).launch({ browser: 'firefox', executablePath: onPath('firefox-esr') });

function runInJavaScriptCore() {
  const script = 'build/wasm/vectors.jsc.js';
  writeFileSync(script, `(${runVectors})(${JSON.stringify(wasmJob())}).then(print, print);`);
  return output('jsc', [script]);
}

export const TARGETS = {
  'release': { groups: [], run: () => runHere(buildPreset('release')) },
  'gcc-O0': native('gcc', '-O0'),
  'clang-O0': native('clang-19', '-O0'),
  'clang-O3': native('clang-19', '-O3'),
  'plain': { groups: [], run: () => runHere(buildPreset('plain')) },
  'baseline': native('gcc', '-O3', 'baseline'),
  'avx2': needingAvx2(native('gcc', '-O3 -march=x86-64-v3')),
  'aarch64': emulated('aarch64', 'arm64'),
  's390x': emulated('s390x', 's390x'),
  'windows': { groups: ['windows'], run: runInWine },
  'node': { groups: ['wasm'], run: () => runVectors(wasmJob()) },
  'chromium': { groups: ['wasm', 'browser'], run: inBrowser(chromium) },
  'firefox': { groups: ['wasm', 'firefox'], run: inBrowser(firefox) },
  'jsc': { groups: ['wasm', 'jsc'], run: runInJavaScriptCore },
};
