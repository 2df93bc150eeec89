// Chromium, from the PATH or from $CHROMIUM.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { chromium } from "playwright-core";

export const onPath = (names) =>
  execSync(names.map((it) => `command -v ${it}`).join(" || "), { encoding: "utf8" }).trim();

/** No name resolves, so nothing that a page or the browser asks for can leave the machine. */
export function launch() {
  const executablePath = process.env.CHROMIUM ?? onPath(["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}

/** A page with a cold cache. The test fails if a script throws, or the policy blocks anything. */
export async function open(browser, test, url, options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** The text of each search result, once the answer is shown. */
export async function results(page) {
  await page.waitForSelector("[data-search-state=done]");
  return page.locator("[data-result] .hit").allTextContents();
}
