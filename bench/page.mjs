// The results as text, as a Markdown table and as a plot.
import { readFileSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { RACING } from './work.mjs';

const PAGE = 'docs/performance.md';
const PLOT = 'docs/performance.svg';
const [BEGIN, END] = ['<!-- bench: begin -->', '<!-- bench: end -->'];

const rounded = (x) => Number(x.toPrecision(3)).toLocaleString('en-US', { maximumSignificantDigits: 3 });
const amount = (x, unit) => (Number.isFinite(x) ? `${rounded(x)} ${unit}` : '-');

export function verdictOf({ value, limit, bound }) {
  if (!Number.isFinite(limit)) {
    return '';
  }
  return (bound === 'at least' ? value >= limit : value <= limit) ? 'met' : 'MISSED';
}

/** The work, what was measured, the target and the verdict. */
export function cellsOf(result) {
  const { work, value, unit, limit, bound, share, theirs } = result;
  const gain = Number.isFinite(theirs) ? ` (1/${rounded(theirs / value)})` : '';
  const limitText = Number.isFinite(limit) ? `${bound} ${amount(limit, unit)}` : '';
  return [work, amount(value, unit) + gain, [limitText, share].filter(Boolean).join(', '), verdictOf(result)];
}

/** Bars on a linear scale, as that is how a frame's budget is spent. */
function plot(results) {
  const SERIES = [['native', 'Chicane', '#d9480f'], ['wasm', 'Chicane, WebAssembly', '#f59f00'], ['rapier', 'Rapier', '#748ffc'], ['jolt', 'Jolt', '#868e96']];
  const [LEFT, SPAN, ROW, TOP] = [220, 440, 20, 44];
  const time = (scene, series) => results.find(({ id }) => id === `racing/${scene}/${series}`).value;
  const longest = Math.max(...RACING.flatMap((scene) => SERIES.map(([series]) => time(scene, series))));
  const bars = RACING.flatMap((scene, group) => {
    const top = TOP + group * (SERIES.length + 1) * ROW;
    const rows = SERIES.map(([series, label, colour], i) => {
      const [y, width] = [top + i * ROW, Math.max(1, (SPAN * time(scene, series)) / longest)];
      return `<text x="${LEFT - 8}" y="${y + 13}" text-anchor="end">${label}</text>` +
        `<rect x="${LEFT}" y="${y + 1}" width="${width.toFixed(1)}" height="${ROW - 4}" fill="${colour}"/>` +
        `<text x="${(LEFT + width + 6).toFixed(1)}" y="${y + 13}">${amount(time(scene, series) / 1000, 'ms')}</text>`;
    });
    return [`<text x="12" y="${top + 13}" font-weight="bold">${scene}</text>`, ...rows];
  });
  const height = TOP + RACING.length * (SERIES.length + 1) * ROW;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 ${height}" width="740" font-family="sans-serif" font-size="13" fill="#212529">`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    '<text x="12" y="24" font-size="15" font-weight="bold">Eight cars: median time of one frame, on one thread</text>',
    ...bars,
    '</svg>\n',
  ].join('\n');
}

export const machine = () => `${cpus()[0].model.trim()}, ${cpus().length} cores, Node ${process.versions.node}`;

/** Replaces what stands between the page's two marks, and draws its plot. */
export function writePage(results) {
  const page = readFileSync(PAGE, 'utf8');
  const [begin, end] = [page.indexOf(BEGIN), page.indexOf(END)];
  if (begin < 0 || end < begin) {
    throw new Error(`${PAGE} needs the marks ${BEGIN} and ${END}`);
  }
  const rows = [['Work', 'Measured', 'Target', ''], ['---', '---', '---', '---'], ...results.map(cellsOf)];
  const table = rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
  writeFileSync(PAGE, `${page.slice(0, begin)}${BEGIN}\nMeasured on: ${machine()}.\n\n${table}\n${page.slice(end)}`);
  writeFileSync(PLOT, plot(results));
}
