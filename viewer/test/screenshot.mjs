// usage: screenshot.mjs FILE [PAGE]   Takes a picture of the viewer; by default, the one in the README.
import { start } from '../../tests/net/support.mjs';
import { launchBrowser, openPage, settled } from './support.mjs';

const [path, page = '#track=circuit&frame=200&follow=7'] = process.argv.slice(2);
const [server, browser] = await Promise.all([start(null, ['view']), launchBrowser()]);
try {
  const shown = await openPage(browser, new URL(page, server.link).href, { width: 1280, height: 640 }, 1.25);
  // The first picture is not timed.
  await shown.keyboard.press('ArrowRight');
  await settled(shown);
  await shown.screenshot({ path, ...(path.endsWith('.jpg') && { quality: 88 }) });
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
