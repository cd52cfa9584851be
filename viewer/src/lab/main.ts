import { type CcdPolicy, type Chicane, load } from 'chicane';
import { Vector3 } from 'three';

import { Playback, type Timeline, animate } from '../playback';
import { pageOptions } from '../server';
import { byId, fillSelect, keepKeysForThePage, setText } from '../ui/dom';
import { attempt } from '../ui/notice';
import { Transport } from '../ui/transport';
import { Bench } from './bench';
import { cruise } from './cruise';
import type { Experiment } from './run';
import { divingBlade, spinningBlade } from './shots';

const EXPERIMENTS: Record<string, Experiment> = { cruise, dive: divingBlade, blade: spinningBlade };

/** Runs one experiment on two benches, and plays both on one timeline. */
class Laboratory implements Timeline {
  frame = 0;
  lastFrame = 0;
  readonly #eye = new Vector3();
  readonly #benches = [new Bench(this.#eye), new Bench(this.#eye)];
  readonly #playback = new Playback(this);
  readonly #choice = byId<HTMLSelectElement>('experiment');
  readonly #dial = byId<HTMLSelectElement>('dial');
  readonly #budget = byId<HTMLSelectElement>('budget');

  constructor(
    private readonly chicane: Chicane,
    drawn: boolean,
  ) {
    const titles = Object.entries(EXPERIMENTS).map(([name, { title }]): [string, string] => [name, title]);
    fillSelect(this.#choice, titles);
    this.#choice.addEventListener('change', () => void this.choose(this.#choice.value));
    for (const select of [this.#dial, this.#budget, ...this.#benches.map(({ policy }) => policy)]) {
      select.addEventListener('change', () => void this.#run());
    }
    const transport = new Transport(byId('transport'), this.#playback);
    animate((seconds) => {
      this.#playback.advance(seconds);
      transport.update();
      for (const bench of drawn ? this.#benches : []) {
        bench.draw(this.frame, this.#playback.share);
      }
    });
  }

  seek(frame: number): void {
    this.frame = frame;
  }

  step(): boolean {
    const more = this.frame < this.lastFrame;
    this.frame += Number(more);
    return more;
  }

  /** It plays from the start, or waits at `frame`. */
  async choose(name: string, frame?: number): Promise<void> {
    this.#choice.value = Object.hasOwn(EXPERIMENTS, name) ? name : 'cruise';
    const { about, dial, budget, rival, rate, eye } = EXPERIMENTS[this.#choice.value];
    const ordered = dial.choices.toSorted((a, b) => a - b).map((value): [number, string] => [value, String(value)]);
    setText(byId('about'), about);
    setText(byId('dial-label'), dial.label);
    fillSelect(this.#dial, ordered);
    this.#dial.value = String(dial.choices[0]);
    this.#budget.value = String(budget);
    this.#benches[0].policy.value = rival;
    this.#benches[1].policy.value = 'bounded-sink';
    this.#playback.rate = rate;
    this.#eye.copy(eye);
    await this.#run(frame);
  }

  async #run(frame?: number): Promise<void> {
    const experiment = EXPERIMENTS[this.#choice.value];
    const runOn = async ({ policy }: Bench) => {
      const settings = { ccdPolicy: policy.value as CcdPolicy, ccdBudget: Number(this.#budget.value) };
      return experiment.run(this.chicane, settings, Number(this.#dial.value));
    };
    // One run at a time: a second could finish first, and be shown under the other's labels.
    document.body.inert = true;
    await attempt('Running', 'The experiment failed', async () => {
      const runs = await Promise.all(this.#benches.map(runOn));
      const top = Math.max(1, ...runs.flatMap(({ log }) => log.samples));
      for (const [i, bench] of this.#benches.entries()) {
        bench.load(runs[i]);
        bench.plot(experiment.chart, top);
      }
      this.lastFrame = runs[0].log.stills.length - 1;
      this.#playback.seek(frame ?? 0);
      this.#playback.paused = frame !== undefined;
    });
    document.body.inert = false;
  }
}

keepKeysForThePage();
await attempt('Loading', 'The laboratory cannot start', async () => {
  const options = pageOptions();
  const frame = options.has('frame') ? Math.round(Number(options.get('frame'))) || 0 : undefined;
  await new Laboratory(await load(), options.get('draw') !== '0').choose(options.get('experiment') ?? '', frame);
});
