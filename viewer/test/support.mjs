// Headless Chromium, for tests and screenshots.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { chromium } from 'playwright-core';

export const checkout = fileURLToPath(new URL('../../', import.meta.url));

/** CHROMIUM names the browser, if it is not `chromium` on the PATH. */
export function launchBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, 'chromium'));
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath.find(existsSync), args: ['--disable-quic'] });
}

/** A page whose errors are collected in `page.errors`. */
export async function newPage(browser, viewport = { width: 800, height: 450 }, deviceScaleFactor = 1) {
  const page = await browser.newPage({ viewport, deviceScaleFactor });
  page.setDefaultTimeout(120_000);
  page.errors = [];
  page.on('pageerror', (error) => page.errors.push(String(error)));
  page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()));
  page.on('dialog', (dialog) => (page.errors.push('a dialog opened'), dialog.dismiss()));
  return page;
}

/** Resolves when the page has stopped being busy. */
export async function openPage(browser, url, ...screen) {
  const page = await newPage(browser, ...screen);
  await page.goto(url);
  await settled(page);
  return page;
}

/** Waits for the work in hand, and for the picture that follows it. */
export async function settled(page) {
  await page.locator('#notice.panel:is([hidden], :not(.busy))').waitFor({ state: 'attached' });
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
}
