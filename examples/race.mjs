import { readFile } from 'node:fs/promises';
import { load } from 'chicane';

const chicane = await load();
const track = chicane.bake(await readFile(process.argv[2]));
const race = chicane.createRace({ track, cars: 2, lapCount: 1 });

while (race.getInfo().finishedCount < 2) {
  for (const event of race.step([{ throttle: 255 }, { throttle: 230 }]).events) {
    if (event.type === 'finish') {
      console.log(`car ${event.car} finished in ${race.getCar(event.car).finishTime.toFixed(2)} s`);
    }
  }
}
console.log(`every machine gets the hash ${race.hash()}`);
