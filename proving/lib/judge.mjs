// Runs gates on an engine and prints what they measured.
import { largest, randomSource } from './math.mjs';
import { checkTrace } from './trace.mjs';

const COSTS = ['step_p50_us', 'step_p95_us', 'snapshot_bytes', 'save_us', 'restore_us'];
export const short = (x) => String(Number(x?.toPrecision(3)));

/** A figure that is not finite comes of an empty series or a division by zero, so it passes no limit. */
function faultsOf(key, value, limit) {
  if (!Number.isFinite(value)) {
    return [`${key} is ${value}, which measures nothing`];
  }
  return value <= limit ? [] : [`${key} ${short(value)} > ${limit}`];
}

/** The figures that the gate has limits for, the engine's costs, and what failed. `control` is a scene to compare with. */
export function runCase(gate, { scene, control, measure }, simulate) {
  try {
    const { trace, cost } = simulate(scene);
    const measured = measure(checkTrace(scene, trace), control && checkTrace(control, simulate(control).trace));
    const figures = Object.fromEntries(Object.entries(measured ?? {}).filter(([key]) => key in gate.limits));
    if (!Object.keys(figures).length) {
      throw new Error('nothing that the gate limits was measured');
    }
    return { figures, cost, faults: Object.entries(figures).flatMap(([key, value]) => faultsOf(key, value, gate.limits[key])) };
  } catch (error) {
    return { figures: {}, faults: [error.message.split('\n')[0]] };
  }
}

function report(name, gate, results, verbose) {
  const failed = results.filter(({ faults }) => faults.length);
  console.log(`${failed.length ? 'FAIL' : 'ok  '} ${name} ${results.length - failed.length}/${results.length}: ${gate.about}`);
  for (const [key, limit] of Object.entries(gate.limits)) {
    const values = results.map(({ figures }) => figures[key]).filter((value) => value !== undefined);
    const over = values.filter((value) => faultsOf(key, value, limit).length).length;
    if (values.length) {
      console.log(`       ${key}: worst ${short(largest(values))}, limit ${limit}${over ? `, ${over} over` : ''}`);
    }
  }
  for (const { id, cost } of gate.timed ? results : []) {
    if (cost) {
      console.log(`       ${id}: ${COSTS.map((key) => `${key} ${short(cost[key])}`).join(', ')}`);
    }
  }
  for (const { id, faults } of failed.slice(0, verbose ? Infinity : 3)) {
    console.log(`     - ${id}: ${faults.join('; ')}`);
  }
}

/** Every case whose "gate/case" id matches `only`, built from `seed`. */
export function* selectCases(gates, only, seed) {
  for (const [name, gate] of Object.entries(gates)) {
    const [gatePattern, casePattern = ''] = only.split('/');
    if (!new RegExp(gatePattern).test(name)) {
      continue;
    }
    const cases = Object.entries(gate.cases(randomSource(seed))).filter(([id]) => new RegExp(casePattern).test(id));
    if (cases.length) {
      yield { name, gate, cases };
    }
  }
}

/** Prints a report and returns one result per case. */
export function judge(gates, simulate, { only = '', seed = 1, verbose = false }) {
  const all = [];
  for (const { name, gate, cases } of selectCases(gates, only, seed)) {
    const results = cases.map(([id, testCase]) => ({ gate: name, id, ...runCase(gate, testCase, simulate) }));
    report(name, gate, results, verbose);
    all.push(...results);
  }
  const failed = all.filter(({ faults }) => faults.length).length;
  console.log(`proving: ${all.length - failed} passed, ${failed} failed`);
  return all;
}
