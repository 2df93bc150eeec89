// What a reader sees first, on a phone too, and that every word of it can be translated.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { repository, Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const PHONE = { viewport: { width: 390, height: 844 } };
const served = async (site) => (await host((await site.build()).output)).url;
const example = Site.example();
const url = await served(example);

test("on a phone, each release's first change and the home page's are on the first screen", async (t) => {
  const page = await open(browser, t, url, PHONE);
  const bottom = (selector) => page.$eval(selector, (it) => it.getBoundingClientRect().top + 24);
  assert.ok((await bottom(".lines li")) < 844);
  const releases = (await example.releases()).filter((it) => it.changes.length > 0);
  assert.ok(releases.length > 20);
  const tooLow = [];
  for (const release of releases) {
    await page.goto(url + release.url);
    if ((await bottom("article :is(.changes, .lines, .notice) li")) > 844) tooLow.push(release.url);
  }
  assert.deepEqual(tooLow, []);
});

test("a wide logo leaves a phone's header as it is, and the dark one follows the switch", async (t) => {
  const logo = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="40"/>';
  const config = 'title = "The releases of a shop with a long name"\nlogo = "a.svg"\nlogo_dark = "b.svg"';
  const site = new Site({ "config.toml": config, "a.svg": logo, "b.svg": logo, "content/1.0.0.md": "- Open" });
  const page = await open(browser, t, `${await served(site)}compare/`, { ...PHONE, colorScheme: "dark" });
  await page.waitForSelector(".scheme");
  assert.ok((await page.locator(".top").boundingBox()).height < 100);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  assert.match(await page.locator(".brand img:visible").getAttribute("src"), /logo_dark\.svg$/);
  await page.click(".scheme");
  assert.match(await page.locator(".brand img:visible").getAttribute("src"), /logo\.svg$/);
});

test("every year of a timeline is whole on a phone", async (t) => {
  for (const lastYear of [2020, 2023, 2024, 2028]) {
    const notes = `## 1.1.0 - ${lastYear}-01-05\n## 1.0.0 - 2012-01-01\n`;
    const page = await open(
      browser,
      t,
      `${await served(new Site({ "content/CHANGELOG.md": notes }))}releases/main/`,
      PHONE,
    );
    const boxes = await page.$$eval(".lane text", (all) => all.map((it) => it.getBoundingClientRect().toJSON()));
    assert.ok(boxes.length > 3);
    assert.ok(
      boxes.every((it, at) => it.width > 0 && it.right <= (boxes[at + 1]?.left ?? 390)),
      JSON.stringify(boxes),
    );
  }
});

test("a release's filter sees every heading above a change, and its counts filter too", async (t) => {
  const notes = `## 1.0.0\n### Big news\n#### Shelves\n- Stack one\n- Stack two\n#### Tills\n- Ring one
### Fixed\n- Round one\n- Round two\n- Round three\n- Round four\n`;
  const page = await open(
    browser,
    t,
    `${await served(new Site({ "content/CHANGELOG.md": notes }))}releases/main/1.0.0/`,
  );
  await page.waitForSelector(".chips button");
  await page.fill("[data-filter]", "big news");
  assert.equal(await page.locator(".changes > li:visible").count(), 3);
  await page.fill("[data-filter]", "");
  for (const [chip, count] of [
    ["4 fixed", 4],
    ["3 other", 3],
    ["3 other", 7],
  ]) {
    await page.click(`.chips button:text-is('${chip}')`);
    assert.equal(await page.locator(".changes > li:visible").count(), count);
  }
});

test("the security page's filter for a stream keeps the fixes that it inherits", async (t) => {
  const notes =
    "## 1.1.0 - 2025-02-01\n## 1.0.1 - 2025-01-02\n- Refuse a token (CVE-2025-1000)\n## 0.9.0 - 2024-01-01\n";
  const page = await open(
    browser,
    t,
    `${await served(new Site({ "content/CHANGELOG.md": notes }))}security/?stream=1.1`,
  );
  await page.waitForSelector("#status :text('1 of 1 match')");
  await page.selectOption("[name=stream]", "0.9");
  await page.waitForSelector("#status :text('0 of 1 match')");
});

test("a link to a section of a comparison opens at that section", async (t) => {
  const page = await open(browser, t, `${url}compare/?project=ferry&from=2.2.1&to=2.4.0#added`, PHONE);
  await page.waitForFunction(() => Math.abs(document.querySelector("#added")?.getBoundingClientRect().top) < 60);
});

test("no page has a word of its own outside words.toml", async (t) => {
  // The notes and the sentences have no Latin letter, so any that a page shows was written somewhere else.
  const builtIn = fs.readFileSync(`${repository}/themes/default/words.toml`, "utf8");
  const inGreek = (sentence) => sentence.replace(/\{\w+\}|\\"|[a-z]/gi, (it) => (it.length > 1 ? it : "λ"));
  const osv = {
    id: "CVE-2025-1000",
    summary: "Ω",
    modified: "2025-01-01T00:00:00Z",
    database_specific: { severity: "HIGH" },
  };
  const site = new Site({
    "themes/default/words.toml": builtIn.replace(/"(\\"|[^"\n])*"/g, inGreek),
    "content/project.toml": 'title = "Ω"',
    "content/CVE-2025-1000.json": JSON.stringify(osv),
    "content/CHANGELOG.md": `## 1.1.1 - 2025-03-01 [YANKED]\n- α\n## 1.1.0 - 2025-02-01\n- **ω:** β (#4)\n- γ!\n
## 1.0.1 - 2025-03-01\n- δ (CVE-2025-1000)\n## 1.0.0 - 2025-01-01\n- ε\n`,
  });
  const page = await open(browser, t, await served(site));
  const base = page.url();
  const paths = `./ releases/main/ streams/main/1.1/ releases/main/1.1.1/ releases/main/1.0.0/ issues/ security/ search/
    issues/cve-2025-1000.html search/?q=CVE-2025-1000 search/?q=CVE-2025-1000+1.0.0 compare/?from=1.0.1&to=1.1.0 audit/
    releases/main/whats-new.html 0/`.split(/\s+/);
  const leftOver = [];
  for (const path of ["./?my=main@1.0.0", ...paths]) {
    await page.goto(base + path);
    await page.waitForLoadState("networkidle");
    const text = await page.evaluate(() => {
      for (const it of document.querySelectorAll("code, kbd, noscript")) it.remove();
      const named = [...document.querySelectorAll("[aria-label], [title], [placeholder]")];
      const labels = named.flatMap((it) => [it.ariaLabel, it.title, it.placeholder]);
      return [document.title, document.body.textContent, ...labels].join(" ");
    });
    leftOver.push(...(text.replaceAll("CVE", "").match(/[a-z]{2,}/gi) ?? []).map((word) => `${path}: ${word}`));
  }
  assert.deepEqual(leftOver, []);
});
