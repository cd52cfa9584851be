// Headless Chromium and the program's own servers, for tests and screenshots.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

export const checkout = fileURLToPath(new URL('../../', import.meta.url));
export const program = join(checkout, 'build/chicane');

/** CHROMIUM names the browser, if it is not `chromium` on the PATH. */
export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: ['--disable-quic'] });
}

/** Runs `chicane view` or `chicane serve` on a free port. `address` is the first line that it prints. */
export async function startServer(...words) {
  const child = spawn(program, [...words, '--port', '0'], { stdio: ['ignore', 'pipe', 'pipe'] });
  let messages = '';
  child.stderr.on('data', (text) => (messages += text));
  const closed = once(child, 'close');
  const [address] = await Promise.race([once(createInterface(child.stdout), 'line'), closed.then(() => [])]);
  if (address === undefined) {
    throw new Error(`chicane ${words.join(' ')} did not start: ${messages}`);
  }
  return { address, stop: () => (child.kill(), closed) };
}

/** A page whose errors are collected in `page.errors`. It resolves when the page has stopped being busy. */
export async function openPage(browser, url, viewport = { width: 800, height: 450 }, deviceScaleFactor = 1) {
  const page = await browser.newPage({ viewport, deviceScaleFactor });
  page.setDefaultTimeout(120_000);
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
  page.on('dialog', (dialog) => (page.errors.push('a dialog opened'), dialog.dismiss()));
  await page.goto(url);
  await settled(page);
  return page;
}

/** Waits for the work in hand, and for the picture that follows it. */
export async function settled(page) {
  await page.locator('#notice.panel:is([hidden], :not(.busy))').waitFor({ state: 'attached' });
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}
