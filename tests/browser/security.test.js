// The filters of the security page, and the marks on ends of support.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const site = Site.example();
const newer = Array.from({ length: 210 }, (_, at) => `- Close CVE-2026-${1000 + at}`);
site.write("content/lock/CHANGELOG.md", `## 9.0.0 - 2026-01-01\n${newer.join("\n")}`);
const { url } = await host((await site.build()).output);

test("the filters look through every page, and are in the address", async (t) => {
  const page = await open(browser, t, `${url}security/`);
  const shown = async (count) => {
    await page.getByText(`${count} of 213 match.`).waitFor();
    return page.locator(".advisories b a").allInnerTexts();
  };
  await page.selectOption("[name=project]", "edge");
  assert.deepEqual(await shown(3), ["GHSA-5555-6666-7777", "CVE-2025-99102", "CVE-2025-99101"]);
  await page.selectOption("[name=severity]", "high");
  await page.reload();
  assert.deepEqual(await shown(1), ["CVE-2025-99102"]);
  await page.goto(`${url}security/?stream=2.2`);
  assert.deepEqual(await shown(1), ["CVE-2025-99101"]);
  await page.click(".advisories b a");
  await page.waitForURL(`${url}issues/cve-2025-99101.html`);
  await page.goto(`${url}security/page/2/?text=ghsa-2222`);
  assert.deepEqual(await shown(1), ["CVE-2025-99102"]);
  await page.fill("[name=text]", "");
  await page.locator(".pager").waitFor();
  assert.equal(await page.locator(".advisories > li").count(), 13);
});

test("an end of support is past by the reader's clock", async (t) => {
  const page = await open(browser, t, url, { timezoneId: "UTC" });
  const pages = ["releases/edge/", "streams/edge/5.0/", "releases/edge/5.0.2_e1/", "compare/?project=edge&to=5.0.2"];
  for (const [now, marks] of [
    ["2026-06-30T23:00Z", 0],
    ["2026-07-01T01:00Z", 1],
  ]) {
    await page.clock.setFixedTime(now);
    for (const path of pages) {
      await page.goto(url + path, { waitUntil: "networkidle" });
      assert.match(await page.innerText("[data-ends='2026-06-30']"), /30 Jun 2026/);
      assert.equal(await page.locator("[data-past]").count(), marks, `${path} at ${now}`);
    }
  }
});
