// Writes pages with the binary in CALLIGRAPH, and opens them offline in the browser in CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "calligraph-"));
const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
let pages = 0;

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

export const calligraph = (args, input) =>
  execFileSync(process.env.CALLIGRAPH, args, { input, cwd: "..", encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });

/** Writes a page, and returns its address. */
export function explore(args, input) {
  const file = join(folder, `${pages++}.html`);
  calligraph(["explore", ...args, "-o", file], input);
  return pathToFileURL(file).href;
}

/** Opens a page for one test, which fails if the page reports an error or asks for anything but itself. */
export async function open(test, address) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on(
    "request",
    (request) => request.isNavigationRequest() || request.url().startsWith("data:") || complaints.push(request.url()),
  );
  test.after(async () => {
    await page.close();
    assert.deepEqual(complaints, []);
  });
  await page.goto(address);
  return page;
}

export const attributes = (page, selector, name) =>
  page.locator(selector).evaluateAll((elements, name) => elements.map((element) => element.getAttribute(name)), name);
