// `relsite serve` with a page open.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open, results } from "../support/browser.js";
import { Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const note = (word) => Array.from({ length: 200 }, (_, at) => `- ${at === 0 ? word : "change"} ${at}\n`).join("");

async function preview(t, text, path) {
  const site = new Site({ "content/1.0.0.md": text });
  const server = await site.serve();
  t.after(server.close);
  return { site, url: server.url, page: await open(browser, t, server.url + path) };
}

test("an edit reloads the page where it was, and reaches the search", async (t) => {
  const { site, url, page } = await preview(t, note("before"), "releases/main/1.0.0/");
  await page.evaluate(() => scrollTo(0, 1500));
  site.write("content/1.0.0.md", note("walrus"));
  await page.getByText("walrus").waitFor();
  await page.waitForLoadState();
  assert.equal(await page.evaluate(() => scrollY), 1500);
  await page.goto(`${url}search/?q=walrus`);
  assert.deepEqual(await results(page), ["walrus 0"]);
  site.write("content/1.0.0.md", note("one more walrus"));
  await page.getByText("one more").waitFor();
  assert.deepEqual(await results(page), ["one more walrus 0"]);
});

test("an error lies over the page until it is mended, also from the start", async (t) => {
  const broken = "+++\ndate = soon\n+++\n";
  const { site, page } = await preview(t, broken, "releases/main/1.0.0/");
  assert.match(await page.innerText("#relsite-errors"), /content\/1.0.0.md:2/);
  site.write("content/1.0.0.md", note("good"));
  await page.getByText("good 0").waitFor();
  site.write("content/1.0.0.md", broken);
  await page.waitForSelector("#relsite-errors");
  assert.ok(await page.getByText("good 0").isVisible());
  site.write("content/1.0.0.md", note("mended"));
  await page.getByText("mended 0").waitFor();
  assert.equal(await page.locator("#relsite-errors").count(), 0);
});

test("a warning shows on the page until it is mended", async (t) => {
  const { site, page } = await preview(t, "- a [lost](lost.md) link", "releases/main/1.0.0/");
  assert.match(await page.innerText("#relsite-warnings"), /1 warning.*content\/1.0.0.md:1/s);
  site.write("content/1.0.0.md", note("mended"));
  await page.getByText("mended 0").waitFor();
  assert.equal(await page.locator("#relsite-warnings").count(), 0);
});
