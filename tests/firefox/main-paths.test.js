// The main paths in Firefox, from the PATH or from $FIREFOX. Playwright needs a Firefox of its own, so Puppeteer drives it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { onPath } from "../support/browser.js";
import { host } from "../support/host.js";
import { Site } from "../support/site.js";

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX ?? onPath(["firefox-esr", "firefox"]),
  // No name resolves, so nothing that the browser asks for can leave the machine.
  extraPrefsFirefox: { "network.dns.disabled": true },
});
after(() => browser.close());
const example = await Site.example().build();
const { url } = await host(example.output, { compresses: true });

async function open(t, address) {
  const page = await browser.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

/** Waits until an element has the text. */
const shows = (page, selector, text) =>
  page.waitForFunction((it, text) => document.querySelector(it)?.textContent.includes(text), {}, selector, text);
const texts = (page, selector) => page.$$eval(selector, (all) => all.map((it) => it.textContent));

test("the keyboard leads from any page through the search to a change", async (t) => {
  const page = await open(t, `${url}releases/ferry/`);
  await page.keyboard.type("/FERRY-331");
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  await page.waitForSelector("[data-search-state=done]");
  for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  assert.equal(page.url(), `${url}releases/ferry/2.3.1/#pr-187`);
});

test("the search finds what the command finds", async (t) => {
  const page = await open(t, url);
  for (const query of [
    "is FERRY\u2011412 fixed?",
    "certifcates reload",
    "volume detach walrus",
    "is:security",
    "2.3",
  ]) {
    await page.goto(`${url}search/?${new URLSearchParams({ q: query })}`);
    await page.waitForSelector("[data-search-state=done]");
    const { results } = JSON.parse(await example.run("search", query, "--json", "--limit", "10"));
    assert.ok(results.length > 0, query);
    const links = await page.$$eval("[data-result] .hit", (all) => all.map((it) => it.href));
    assert.deepEqual(
      links,
      results.map((it) => url + it.url),
    );
  }
});

test("a key is absent only until it is deployed", async (t) => {
  const site = await new Site({ "content/1.0.0.md": "- SHOP-100: Keep the basket\n- SHOP-102: Round up" }).build();
  const page = await open(t, `${(await host(site.output)).url}search/?q=SHOP-101`);
  await shows(page, "#status", "SHOP-101 was not found");
  site.write("content/1.0.1.md", "- SHOP-1012: Round down");
  await site.build();
  await page.focus("[name=q]");
  await page.keyboard.press("End");
  await page.keyboard.type("2");
  await shows(page, "[data-result]", "Round down");
});

test("an issue's page answers for a version", async (t) => {
  const page = await open(t, `${url}issues/ferry-412.html`);
  await page.type("form[data-verdicts] input", "2.2.3\n");
  await shows(page, "form[data-verdicts] output", "Ferry 2.2.3 has the fix.");
});

test("an audit answers for pasted keys", async (t) => {
  const page = await open(t, `${url}audit/#project=tidewatch&version=1.1.0&keys=See+TIDE-61,+GHSA-2222-3333-4444.`);
  await shows(page, "#status", "Upgrade to 1.1.2");
  assert.deepEqual(await texts(page, "tbody th"), ["GHSA-2222-3333-4444", "TIDE-61"]);
});

test("a comparison lists its changes and filters them", async (t) => {
  const page = await open(t, `${url}compare/?project=ferry&from=2.3.0&to=2.4.0-rc.0`);
  await page.waitForSelector("[data-compare-state=done]");
  const { added } = JSON.parse(await example.run("diff", "2.3.0", "2.4.0-rc.0", "--project=ferry", "--format=json"));
  assert.equal((await texts(page, "#added [data-change]")).length, added.length);
  await page.type("[name=text]", "HTTP/3");
  await page.waitForFunction(() => document.querySelectorAll("[data-change]").length === 1);
});

test("a release and the advisories can be filtered", async (t) => {
  const page = await open(t, `${url}releases/tidewatch/1.2.0/`);
  await page.type("[data-filter]", "compression library");
  await shows(page, ".filter output", "1 of 8");
  await page.goto(`${url}security/?stream=2.2`);
  await page.waitForFunction(() => document.querySelectorAll(".advisories > li").length === 1);
  assert.deepEqual(await texts(page, ".advisories b a"), ["CVE-2025-99101"]);
});

test("latest keeps its fragment, and the preview reloads after an edit", async (t) => {
  const site = new Site({ "content/1.0.0.md": "- Keep the basket (#7)" });
  const server = await site.serve();
  t.after(server.close);
  const page = await open(t, server.url);
  await page.evaluate(() => location.assign("releases/main/latest/#pr-7"));
  await shows(page, ":target", "Keep the basket");
  site.write("content/1.0.0.md", "- Keep the walrus (#7)");
  await shows(page, "#pr-7", "Keep the walrus");
});
