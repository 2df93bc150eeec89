// Every kind of page: its links, its accessibility, its layout and its small scripts.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { brokenLinks } from "../support/links.js";
import { repository, Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const site = await Site.example().copy(`${repository}/tests/fixtures/formats/kubernetes`, "content/undated").build();
const { url } = await host(site.output);

const LOADING = "[data-search-state=loading], [data-compare-state=loading], [data-audit-state=loading]";
const PAGES = `./ releases/ferry/ releases/undated/ streams/ferry/2.4/ releases/ferry/2.3.2/ releases/ferry/2.4.0-rc.0/
  releases/tidewatch/1.2.0/ releases/tidewatch/1.1.1/ releases/undated/1.8.1/ components/ferry/ components/ferry/router/
  issues/ issues/ferry-412.html issues/cve-2025-99101.html security/ search/ search/?q=fix no/such/page
  releases/edge/5.0.1_e2/ releases/ferry/whats-new.html
  compare/?project=ferry&from=2.3.3&to=2.4.0 compare/?project=ferry&from=2.2.1&to=2.4.0 audit/
  audit/#project=tidewatch&version=1.1.0&keys=CVE-2025-99102+TIDE-61+CVE-2020-1000`.split(/\s+/);

for (const [colorScheme, width] of [
  ["light", 1200],
  ["dark", 1200],
  ["light", 360],
]) {
  test(`axe finds nothing, and nothing scrolls sideways (${colorScheme}, ${width} px)`, async (t) => {
    const page = await open(browser, t, url, { colorScheme, viewport: { width, height: 800 } });
    const faults = [];
    for (const path of PAGES) {
      await page.goto("about:blank");
      await page.goto(url + path);
      await page.waitForSelector(LOADING, { state: "detached" });
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate(() => axe.run({ preload: false }));
      faults.push(...violations.map((it) => `${path}: ${it.id} at ${it.nodes[0].html} ${it.nodes[0].failureSummary}`));
      if ((await page.evaluate(() => document.documentElement.scrollWidth)) > width) faults.push(`${path}: too wide`);
    }
    assert.deepEqual(faults, []);
  });
}

test("no link is broken, also with grouped issues and in every format", async () => {
  assert.deepEqual(brokenLinks(site.output), []);
  const grouped = Site.example().copy(`${repository}/tests/fixtures/formats`, "content");
  grouped.write("config.toml", "group_issues = true");
  assert.deepEqual(brokenLinks((await grouped.build()).output), []);
});

test("without JavaScript the pages work, and show no dead control", async (t) => {
  const page = await open(browser, t, url, { javaScriptEnabled: false });
  await page.click(".projects a:text-is('2.4.1')");
  await page.click("article a:text-is('FERRY-431')");
  assert.match(await page.innerText(".lanes"), /2\.2\.3/);
  assert.equal(await page.locator("button:visible").count(), 0);
});

test("the chosen colours outlast the page", async (t) => {
  const page = await open(browser, t, url, { colorScheme: "light" });
  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await paper(), "rgb(255, 255, 255)");
  await page.getByRole("button", { name: "Dark mode" }).click();
  await page.goto(`${url}issues/`);
  assert.equal(await paper(), "rgb(16, 19, 24)");
});

test("a filter hides other changes and their headings", async (t) => {
  const page = await open(browser, t, `${url}releases/tidewatch/1.2.0/`);
  await page.getByLabel("Filter these changes").fill("COMPRESSION library");
  await page.getByText("1 of 8").waitFor();
  assert.equal(await page.locator(".changes > li:visible").count(), 1);
  assert.deepEqual(await page.locator("article h2:visible").allInnerTexts(), ["Upgrading"]);
  await page.goto(`${url}components/ferry/`);
  await page.getByLabel("Filter components").fill("agent");
  await page.getByText("2 of 7").waitFor();
});

test("a long release is one list to a reader: numbered on, filtered, and reached by an anchor", async (t) => {
  const lines = Array.from({ length: 400 }, (_, at) => `1. change ${at + 1} here (#${at + 1})`);
  const site = await new Site({ "content/1.0.0.md": `### Fixed\n\n${lines.join("\n")}` }).build();
  const page = await open(browser, t, `${(await host(site.output)).url}releases/main/1.0.0/#pr-351`);
  assert.equal(await page.getAttribute("ol:has(:target)", "start"), "351");
  await page.waitForFunction(() => Math.abs(document.querySelector(":target").getBoundingClientRect().top) < 100);
  await page.getByLabel("Filter these changes").fill("399 here");
  await page.getByText("1 of 400").waitFor();
  assert.equal(await page.locator("article :is(h2, li):visible").count(), 2);
});

test("a digest can be copied", async (t) => {
  const page = await open(browser, t, `${url}releases/ferry/2.4.0/`, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await page.click(".facts .copy");
  await page.getByText("Copied").waitFor();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^sha256:[0-9a-f]{64}$/);
});

test("latest leads on, and a 404 at any depth offers a search", async (t) => {
  const page = await open(browser, t, `${url}streams/ferry/2.3/latest/`);
  await page.waitForURL(`${url}releases/ferry/2.3.3/`);
  await page.goto(`${url}old/issues/FERRY-412.html`);
  await page.getByRole("button", { name: "Search" }).click();
  assert.match(await page.locator(".hit").first().innerText(), /^FERRY-412/);
});
