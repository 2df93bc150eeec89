// Finding one's way through a long release or a long list of results, on any screen.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const PHONE = { viewport: { width: 360, height: 640 } };
const RELEASE = "releases/main/1.0.0-rc.10/";

const items = (from, count) =>
  Array.from(
    { length: count },
    (_, at) => `1. change ${from + at} ${"with many words ".repeat(at % 17)}(#${from + at})\n`,
  );
const notes = ["Added", "Fixed", "Removed"]
  .flatMap((title, at) => [`\n### ${title}\n\n`, ...items(at * 500 + 1, 500)])
  .join("");
const site = await new Site({ "content/1.0.0-rc.10.md": notes }).build();
const { url } = await host(site.output);

/** More frames than a page takes to find its place again. */
const STILL_FRAMES = 20;

/** Waits until an item has stopped moving, and gives its distance from the top of the screen. */
function restingPlace(page, selector) {
  return page.locator(selector).evaluate(async (item, frames) => {
    let top;
    for (let still = 0; still < frames; still++) {
      await new Promise(requestAnimationFrame);
      if (item.getBoundingClientRect().top !== top) [top, still] = [item.getBoundingClientRect().top, 0];
    }
    return top;
  }, STILL_FRAMES);
}

/** Scrolls an item into view as a reader would come to it, and gives a way to wait until it is there again. */
async function settleOn(page, selector) {
  await restingPlace(page, selector);
  await page.locator(selector).evaluate((it) => it.scrollIntoView({ block: "center" }));
  await page.waitForSelector("html[data-keeps-place]", { state: "attached" });
  const y = await restingPlace(page, selector);
  const isThere = ([selector, y]) => Math.abs(document.querySelector(selector)?.getBoundingClientRect().top - y) < 30;
  return async () => {
    await page.waitForFunction(isThere, [selector, y], { timeout: 10_000 });
    assert.ok(Math.abs((await restingPlace(page, selector)) - y) < 30);
  };
}

for (const [path, selector] of [
  [RELEASE, "#pr-1203"],
  ["search/?q=change&n=90", "[data-result]:nth-child(70)"],
]) {
  test(`Reload and Back keep the place in ${path}`, async (t) => {
    const page = await open(browser, t, url + path, PHONE);
    const isBack = await settleOn(page, selector);
    await page.reload();
    await isBack();
    await page.goto(url);
    await page.goBack({ waitUntil: "commit" });
    await page.waitForSelector(selector, { state: "attached" });
    await isBack();
  });
}

test("live reload keeps the place in a long release, though lines come in above it", async (t) => {
  const edited = new Site({ "content/1.0.0-rc.10.md": notes });
  const server = await edited.serve();
  t.after(server.close);
  const page = await open(browser, t, server.url + RELEASE);
  const isBack = await settleOn(page, "#pr-1203");
  edited.write("content/1.0.0-rc.10.md", `### Security\n\n${items(2000, 40).join("")}${notes}`);
  await page.waitForSelector("#pr-2000", { state: "attached" });
  await isBack();
});

test("the outline follows the filter", async (t) => {
  const page = await open(browser, t, url + RELEASE);
  const outline = () => page.locator(".outline a:visible").allTextContents();
  assert.deepEqual(await outline(), ["Added 500", "Fixed 500", "Removed 500"]);
  await page.getByLabel("Filter these changes").fill("change 777 ");
  await page.getByText("1 of 1,500 match.").waitFor();
  assert.deepEqual(await outline(), ["Fixed 1"]);
});

test("on a phone numbers stay under the filter, and a tap on a change shows a link that can be tapped", async (t) => {
  const page = await open(browser, t, url + RELEASE, { ...PHONE, hasTouch: true });
  await page.getByLabel("Filter these changes").fill("change 777 ");
  await page.getByText("1 of 1,500 match.").waitFor();
  assert.equal(await page.getAttribute("#pr-777", "value"), "277");
  const pin = page.locator("#pr-777 .pin");
  const { width, height } = await pin.boundingBox();
  assert.ok(width >= 24 && height >= 24);
  const isShown = () => pin.evaluate((it) => getComputedStyle(it).color !== "rgba(0, 0, 0, 0)");
  assert.equal(await isShown(), false);
  await page.locator("#pr-777").tap({ position: { x: 20, y: 10 } });
  assert.equal(await isShown(), true);
  await pin.tap();
  await page.waitForURL(`${url}${RELEASE}#pr-777`);
  assert.equal(await page.locator("h1 .v").evaluate((it) => it.getClientRects().length), 1);
  await page.evaluate(() => location.assign("#pr-3"));
  await page.locator("#pr-3").waitFor();
});

test("guessed addresses lead on, with their fragment", async (t) => {
  const page = await open(browser, t, url);
  for (const path of ["releases/main/latest/", "releases/main/v1.0.0-rc.10/"]) {
    await page.evaluate((url) => location.assign(url), `${url}${path}#pr-9`);
    await page.waitForURL(`${url}${RELEASE}#pr-9`);
    await page.goto(url);
  }
  await page.evaluate((url) => location.assign(url), `${url}releases/`);
  await page.waitForURL(`${url}releases/main/`);
});

test("with forty projects, recent releases are on the first screen and packages are under their project", async (t) => {
  const names = Array.from({ length: 40 }, (_, at) => (at < 30 ? `shop/part${at}` : `tool${at}`));
  const many = new Site(Object.fromEntries(names.map((it) => [`content/${it}/CHANGELOG.md`, "## 1.0.0\n- Begin"])));
  const { url } = await host((await many.build()).output);
  for (const options of [PHONE, {}]) {
    const page = await open(browser, t, url, options);
    assert.ok((await page.locator(".releases li").first().boundingBox()).y < 560);
    assert.equal(await page.locator(".projects > li").count(), 11);
    assert.equal(await page.locator(".projects > li:first-child li").count(), 30);
  }
});

test("another site shows what is new with one tag", async (t) => {
  const page = await open(browser, t, (await host(site.output, { policy: "" })).url);
  const other = await host(site.output, { policy: "" });
  await page.setContent(`<iframe src="${other.url}releases/main/whats-new.html"></iframe>`);
  const frame = page.frameLocator("iframe");
  await frame.getByText("and 1,494 more").waitFor();
  assert.equal(await frame.locator("header:visible").count(), 0);
});
