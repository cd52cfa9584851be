#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { createRound } from './measure.mjs';
import { cellsOf, machine, verdictOf, writePage } from './page.mjs';
import { ROWS } from './rows.mjs';

const USAGE = `usage: run.mjs [options]   times Chicane beside Rapier and Jolt, and sets each figure against its target

  --only PATTERN          a regular expression that picks rows by their names, such as ^racing/.*/native
  --peers run|reuse|skip  run them (default), take their last times from build/bench, or leave them out
  --repeats N             rounds of all the rows, of which each row reports its median one (default 5)
  --write                 rewrite the table and the plot of docs/performance.md; needs every row and --peers run

A missed target does not change the exit status: times depend on the machine and on what else it is doing.`;

function readOptions() {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const flag = { type: 'boolean' };
  try {
    const { values } = parseArgs({ options: { only: text(''), peers: text('run'), repeats: text('5'), write: flag, help: flag } });
    if (values.help) {
      console.log(USAGE);
      return process.exit(0);
    }
    const rows = ROWS.filter(({ id }) => new RegExp(values.only).test(id));
    const whole = rows.length === ROWS.length && values.peers === 'run';
    if (rows.length && ['run', 'reuse', 'skip'].includes(values.peers) && /^[1-9]\d*$/.test(values.repeats) && (whole || !values.write)) {
      return { ...values, rows, repeats: Number(values.repeats) };
    }
  } catch (error) {
    console.error(error.message);
  }
  console.error(USAGE);
  return process.exit(2);
}

/** A machine's speed drifts, so a figure is only ever set against a limit of its own round. */
function medianRound(rounds) {
  const score = ({ value, limit }) => value / (Number.isFinite(limit) ? limit : 1);
  return rounds.toSorted((a, b) => score(a) - score(b))[Math.floor(rounds.length / 2)];
}

async function measureRows({ rows, repeats, peers }) {
  const rounds = rows.map(() => []);
  for (let done = 0; done < repeats; done++) {
    console.error(`bench: round ${done + 1} of ${repeats}`);
    const round = createRound({ peers });
    for (const [i, row] of rows.entries()) {
      rounds[i].push(await row.measure(round));
    }
  }
  return rows.map((row, i) => ({ ...row, ...medianRound(rounds[i]) }));
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const options = readOptions();
const results = await measureRows(options);
console.log(`${machine()}${options.peers === 'reuse' ? '; the peers\' times are from an earlier run' : ''}`);
for (const row of results) {
  const [work, measured, target, verdict] = cellsOf(row).map((cell) => cell.replaceAll('`', ''));
  console.log(`${row.id.padEnd(24)} ${work.padEnd(48)} ${measured.padEnd(18)} ${verdict.padEnd(6)} ${target}`.trimEnd());
}
const count = (verdict) => results.filter((result) => verdictOf(result) === verdict).length;
console.log(`bench: ${count('met')} targets met, ${count('MISSED')} missed`);
if (options.write) {
  writePage(results);
}
