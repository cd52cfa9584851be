#!/usr/bin/env node
// Checks that CCD policies 1 and 2 stand on their own, or writes the table that compares all four.
import { readFileSync, writeFileSync } from 'node:fs';
import { GATES } from './cases/index.mjs';
import { run } from './engines/command.mjs';
import { judge, runCase, selectCases, short } from './lib/judge.mjs';
import { largest } from './lib/math.mjs';
import { readOptions, refuse } from './lib/options.mjs';

const USAGE = 'usage: policies.mjs [--seed N] [--table PAGE.md] -- PROGRAM [WORD...]';
const BUDGETS = [64, 2];

const own = (gate, ...keys) => Object.fromEntries(keys.map((key) => [key, GATES[gate].limits[key]]));

/** Without the sink bound, these are the limits that still hold. */
const CORE_LIMITS = {
  'wall-guard': { escaped: 0 },
  'blade-guard': { escaped: 0 },
  'cruise': own('cruise', 'speed_error_percent', 'cut_frames_percent'),
  'thin-slide': own('thin-slide', 'distance_error_percent', 'cut_frames_percent'),
  'racing': own('racing', 'speed_error_percent', 'cut_frames_percent'),
  'odd-wheels': { cut_frames_percent: 11.99, sink_mm: 8.4 },
  'pressing': { sink_mm: 4.7 },
};

const { values, command } = readOptions(USAGE, { seed: { type: 'string', default: '1' }, table: { type: 'string' } });
const seed = Number(values.seed);
const under = (policy, budget) => (scene) => run(scene, { command, flags: ['--ccd-policy', `${policy}`, '--ccd-budget', `${budget}`] });

function check(policy, budget) {
  console.log(`\npolicy ${policy}, budget ${budget}`);
  const gates = Object.fromEntries(Object.entries(CORE_LIMITS).map(([name, limits]) => [name, { ...GATES[name], limits, timed: false }]));
  return judge(gates, under(policy, budget), { seed }).every(({ faults }) => !faults.length);
}

function tableRow(policy, budget) {
  const results = (only) => [...selectCases(GATES, only, seed)].flatMap(({ gate, cases }) => cases.map(([, testCase]) => runCase(gate, testCase, under(policy, budget))));
  const [[race], wheels, ride, shots] = ['racing/lanes', 'odd-wheels', 'wall-ride', '-guard$'].map(results);
  const worst = (cases, key) => largest(cases.map(({ figures }) => figures[key]));
  const cells = [
    ...[[race], wheels, ride].map((cases) => `${short(worst(cases, 'cut_frames_percent'))}%`),
    `${short(race.figures.speed_error_percent)}%`,
    `${short(100 - worst(ride, 'speed_loss_percent'))}%`,
    shots.filter(({ figures }) => figures.escaped !== 0).length,
    `${worst(shots, 'sink_mm').toFixed(2)} mm`,
    `${short(race.cost.step_p50_us)} µs`,
  ];
  return `| ${[policy, budget, ...cells].join(' | ')} |\n`;
}

/** Replaces the rows of the table whose first two columns are the policy and the budget. */
function writeTable(page) {
  const rows = /(?<=^\| Policy \| Budget \|.*\n\|[-|]+\n)(\|.*\n)*/m;
  const text = readFileSync(page, 'utf8');
  if (!rows.test(text)) {
    throw new Error(`${page} has no table that starts with | Policy | Budget |`);
  }
  writeFileSync(page, text.replace(rows, BUDGETS.flatMap((budget) => [0, 1, 2, 3].map((policy) => tableRow(policy, budget))).join('')));
}

if (!command.length || !Number.isInteger(seed)) {
  refuse(USAGE);
} else if (values.table) {
  writeTable(values.table);
} else {
  process.exitCode = [1, 2].flatMap((policy) => BUDGETS.map((budget) => check(policy, budget))).every(Boolean) ? 0 : 1;
}
