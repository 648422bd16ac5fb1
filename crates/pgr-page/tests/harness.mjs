// What each file of tests needs: a folder, servers that stop at its end, and a watched page.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { launch, serve } from "./browser.mjs";

export const MARKUP = '<img src=x onerror="window.ran=1">';
export const SCRIPT = "</script><script>window.ran=1</script>";
export const folder = mkdtempSync(join(tmpdir(), "pgr-page-"));
process.env.PGR_CACHE_DIR = folder;
export const browser = await launch();
const servers = [];

after(async () => {
  for (const server of servers) server.stop();
  await browser.close();
  rmSync(folder, { recursive: true });
});

export async function served(...settings) {
  servers.push(await serve(...settings));
  return servers.at(-1);
}

export function saved(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** Runs `use` on a page, which must log no error, run no injected script and ask nothing of another origin. */
export async function visit(url, options, use) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => line.type() === "error" && !/status of 4/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || faults.push(request.url()));
  await page.goto(url);
  await use(page);
  assert.equal(await page.evaluate(() => window.ran), undefined);
  assert.deepEqual(faults, []);
  await context.close();
}

export const result = (page, kind) => page.waitForSelector(`#result .summary.${kind}`);

export async function texts(page, selector) {
  await page.waitForSelector(selector, { state: "attached" });
  return page.locator(selector).allTextContents();
}

export async function copied(page, name) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const pressed = await page.getByRole("button", { name }).elementHandle();
  await pressed.click();
  await pressed.waitForSelector("xpath=self::*[text()='Copied']");
  return page.evaluate(() => navigator.clipboard.readText());
}

export async function tabTo(page, selector) {
  await page.waitForSelector(selector);
  for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
    assert.ok(presses < 80, `Tab never reaches ${selector}`);
    await page.keyboard.press("Tab");
  }
}
