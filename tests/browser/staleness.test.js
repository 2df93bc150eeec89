// A tab outlives deployments, hosts hang, and scripts go missing. None of that may pass for an answer.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { launch, open, results } from "../support/browser.js";
import { host } from "../support/host.js";
import { Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const fix = (key) => `- [${key}](https://issues.example.org/browse/${key}): Keep the basket\n`;

async function deployed() {
  const site = await new Site({ "content/1.0.0.md": fix("SHOP-100"), "content/0.9.0.md": "- Begin" }).build();
  return { site, server: await host(site.output) };
}

test("a key from after the tab was opened is found", async (t) => {
  const { site, server } = await deployed();
  const page = await open(browser, t, `${server.url}search/?q=SHOP-100`);
  await results(page);
  site.write("content/1.0.1.md", fix("SHOP-101"));
  await site.build();
  await page.fill("[name=q]", "SHOP-101");
  assert.match((await results(page))[0], /^SHOP-101/);
});

test("an issue's page answers for a release from after it was opened", async (t) => {
  const { site, server } = await deployed();
  const page = await open(browser, t, `${server.url}issues/shop-100.html`);
  site.write("content/1.0.1.md", '- Revert "SHOP-100: Keep the basket"');
  await site.build();
  await page.getByLabel("Your version").fill("1.0.1");
  await page.keyboard.press("Enter");
  await page.waitForSelector("output[data-answer=no]");
});

test("a host that hangs shows loading, then an error whose retry passes the cache", async (t) => {
  const { server } = await deployed();
  const page = await open(browser, t, `${server.url}search/?q=SHOP-100`);
  await results(page);
  server.intercept = (request) => request.url.endsWith(".json");
  await page.fill("[name=q]", "basket");
  await page.getByText("Searching…").waitFor();
  assert.equal(await page.locator("[data-result]").count(), 0);
  await page.waitForSelector("[data-search-state=error]");
  const caching = [];
  server.intercept = ({ url, headers }) => url.endsWith(".json") && !caching.push(headers["cache-control"]);
  await page.getByRole("button", { name: "Retry" }).click();
  assert.deepEqual(await results(page), ["Keep the basket"]);
  assert.deepEqual(new Set(caching), new Set(["no-cache"]));
});

for (const [path, script] of [
  ["search/?q=SHOP-100", "search.js"],
  ["search/?q=SHOP-100", "engine.js"],
  ["search/?q=basket", "phrase.js"],
  ["compare/", "report.js"],
  ["releases/main/1.0.0/", "site.js"],
]) {
  test(`a page says that ${script} did not load, and can try again`, async (t) => {
    const { server } = await deployed();
    server.intercept = (request, response) => request.url.endsWith(`/${script}`) && response.writeHead(503).end();
    const page = await open(browser, t, server.url + path);
    const notice = page.locator(".notice", { hasText: "A script could not be loaded" });
    await notice.waitFor();
    server.intercept = undefined;
    await Promise.all([page.waitForEvent("load"), notice.getByRole("button").click()]);
    await page.waitForSelector("[data-search-state=loading], [data-compare-state=loading]", { state: "detached" });
    assert.equal(await notice.count(), 0);
  });
}

test("a table of a newer format gives an error, and no answer", async (t) => {
  const { site, server } = await deployed();
  const manifest = JSON.parse(fs.readFileSync(`${site.output}/search/index.json`));
  fs.writeFileSync(`${site.output}/search/index.json`, JSON.stringify({ ...manifest, format: manifest.format + 1 }));
  const page = await open(browser, t, `${server.url}search/?q=SHOP-100`);
  await page.getByRole("button", { name: "Retry" }).waitFor();
  assert.equal(await page.locator("[data-result]").count(), 0);
});
