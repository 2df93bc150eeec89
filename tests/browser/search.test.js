// The search page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, open, results } from "../support/browser.js";
import { host } from "../support/host.js";
import { Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const example = await Site.example().build();
const { url } = await host(example.output);
const status = (page) => page.locator("#status").innerText();

for (const compresses of [false, true]) {
  test(`a result links to its change, issue and pull request (gzip: ${compresses})`, async (t) => {
    const { url } = await host(example.output, { compresses });
    const page = await open(browser, t, `${url}search/?q=detaching+stream:2.4`);
    assert.deepEqual(await results(page), ["Retry a volume detach when the node is already gone"]);
    assert.deepEqual(await page.locator("mark").allTextContents(), ["detach"]);
    const links = await page.locator("[data-result] a").evaluateAll((links) => links.map((link) => link.href));
    const inSite = ["releases/ferry/2.4.0-rc.1/#pr-157", "releases/ferry/2.2.3/#pr-162", "issues/ferry-412.html"];
    for (const path of inSite) assert.ok(links.includes(url + path), path);
    assert.match(links.at(-1), /pull\/157$/);
  });
}

test("the keyboard leads from any page to a change", async (t) => {
  const page = await open(browser, t, `${url}releases/ferry/`);
  await page.keyboard.type("/FERRY-331\n");
  assert.equal((await results(page)).length, 2);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowUp", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await page.waitForURL(`${url}releases/ferry/2.3.1/#pr-187`);
});

test("it says what is absent and what it corrected", async (t) => {
  const page = await open(browser, t, `${url}search/?q=FERRY-999`);
  assert.deepEqual(await results(page), []);
  assert.equal(await status(page), "FERRY-999 was not found in this archive.");
  await page.fill("[name=q]", "certifcates reload");
  assert.equal((await results(page)).length, 2);
  assert.match(await status(page), /Searched for certificates instead of certifcates/);
});

test("the address holds the query, the filters and how many are shown, and Back works", async (t) => {
  const page = await open(browser, t, `${url}search/?q=project:ferry`);
  assert.equal((await results(page)).length, 10);
  assert.equal(await page.inputValue("[name=project]"), "ferry");
  await page.click("#more");
  await page.reload();
  assert.equal((await results(page)).length, 30);
  await page.selectOption("[name=is]", "security");
  assert.equal((await results(page)).length, 4);
  assert.equal(new URL(page.url()).searchParams.get("q"), "is:security project:ferry");
  await page.goBack();
  assert.equal((await results(page)).length, 30);
  assert.equal(await page.inputValue("[name=is]"), "");
});

test("a slow answer never overwrites a newer one", async (t) => {
  const page = await open(browser, t, `${url}search/?q=FERRY-412`);
  await results(page);
  const held = new Promise((resolve) => page.route("**/search/index/*", resolve, { times: 1 }));
  await page.fill("[name=q]", "volume");
  const route = await held;
  await page.fill("[name=q]", "FERRY-412");
  const newer = await results(page);
  await route.continue();
  // This question waits for the same files as the slow one, so that one has its answer first.
  const slowTotal = await page.evaluate(async () => {
    const { ask } = await import(new URL("fresh.js", document.querySelector("script[src$='search.js']").src));
    const { total } = await ask("volume", 10, false);
    await new Promise(requestAnimationFrame);
    return total;
  });
  assert.ok(slowTotal > 0);
  assert.deepEqual(await results(page), newer);
});

test("a failed fetch is an error with a retry", async (t) => {
  const page = await open(browser, t, `${url}search/`);
  await page.route("**/search/index/*", (route) => route.abort());
  await page.fill("[name=q]", "volume");
  await page.waitForSelector("[data-search-state=error]");
  assert.match(await status(page), /could not be loaded/);
  await page.getByRole("button", { name: "Retry" }).click();
  await page.waitForSelector("[data-search-state=error] button:focus");
  await page.unrouteAll();
  await page.keyboard.press("Enter");
  assert.notDeepEqual(await results(page), []);
  await page.waitForSelector("[name=q]:focus");
});

test("an open tab recovers from a redeploy", async (t) => {
  const site = await new Site({ "content/1.0.0.md": "- old words" }).build();
  const page = await open(browser, t, `${(await host(site.output)).url}search/?q=CVE-2020-1000`);
  await results(page);
  site.write("content/1.0.0.md", "- new words");
  await site.build();
  await page.fill("[name=q]", "words");
  assert.deepEqual(await results(page), ["new words"]);
});

test("hostile titles stay text in results and comparisons", async (t) => {
  const title = "evil <img src=x onerror=alert(1)> <script>alert(1)</script> {{ 1 }}";
  const site = await new Site({ "content/1.0.0.md": "text", "content/1.1.0.md": `- \`${title}\`` }).build();
  const { url } = await host(site.output);
  const page = await open(browser, t, `${url}search/?q=${encodeURIComponent(title)}`);
  assert.deepEqual(await results(page), [title]);
  await page.goto(`${url}compare/`);
  assert.ok((await page.innerText("[data-change]")).startsWith(title));
});

test("grouped issues keep their results right", async (t) => {
  const site = Site.example();
  site.write("config.toml", "group_issues = true");
  const page = await open(browser, t, `${(await host((await site.build()).output)).url}search/?q=FERRY-419`);
  await page.locator(".hit").first().click();
  await page.waitForURL(/ferry-4xx.html#ferry-419$/);
  assert.deepEqual(await page.locator("h2:visible").allInnerTexts(), ["FERRY-419"]);
});

test("it names a word that it left out, a filter that leaves nothing, and the query in the tab", async (t) => {
  const page = await open(browser, t, `${url}search/?q=volume+detach+zebra`);
  assert.match((await results(page))[0], /volume detach/);
  assert.match(await status(page), /Left out: zebra\./);
  assert.match(await page.title(), /^volume detach zebra · /);
  for (const [query, said] of [
    ["detach project:tidewatch", /^The filters hide all \d results\.$/],
    ["component:none", /^Nothing matches these filters\.$/],
    ["is:broken", /^is:broken is not a filter/],
    ["is FERRY-412 fixed?", /^Found by FERRY-412/],
    ["volume -detach", /^Results with “detach” are hidden\./],
    ["component:stor", /^Searched for component:storage or component:storage-agent instead of component:stor\./],
  ]) {
    await page.fill("[name=q]", query);
    await results(page);
    assert.match(await status(page), said);
  }
});

test("suggestions follow the project, and each finds something", async (t) => {
  const page = await open(browser, t, `${url}search/`);
  for (const [project, stream] of [
    ["ferry", "2.4"],
    ["tidewatch", "1.2"],
  ]) {
    await page.fill("[name=q]", "");
    await page.selectOption("[name=project]", project);
    await page.waitForSelector(`#streams option[value="${stream}"]:first-child`, { state: "attached" });
    const offered = await page.evaluate(() =>
      Object.entries({ stream: "#streams", component: "#components", is: "[name=is]" }).flatMap(([name, list]) =>
        [...document.querySelectorAll(`${list} option:enabled:not([value=""])`)].map((it) => `${name}:"${it.value}"`),
      ),
    );
    assert.ok(offered.length > 6);
    for (const filter of offered) {
      await page.fill("[name=q]", `project:${project} ${filter}`);
      assert.notDeepEqual(await results(page), [], filter);
    }
  }
});

test("on a phone the first result is above the keyboard", async (t) => {
  const page = await open(browser, t, `${url}search/?q=FERRY-412`, { viewport: { width: 360, height: 640 } });
  await results(page);
  const { y, height } = await page.locator(".hit").first().boundingBox();
  assert.ok(y + height < 300, `it ends at ${y + height}`);
  await page.getByRole("button", { name: "Filters" }).click();
  await page.getByLabel("Stream").waitFor();
});

test("each version of a result leads to its line, and the result to the words that it shows", async (t) => {
  const site = await new Site({
    "config.toml": 'repository = "acme/shop"',
    "content/shop/CHANGELOG.md": `## 2.0.0\n- SHOP-1: Keep the basket after a reload (#20)\n## 2.0.0-rc.1\n- SHOP-1: Store it (#20)
## 1.9.1\n- SHOP-1: [release-1.9] Keep the basket after a reload (#21)\n## 1.9.0\n- Start`,
  }).build();
  const { url } = await host(site.output);
  const page = await open(browser, t, `${url}search/?q=SHOP-1`);
  await results(page);
  const targets = (selector) => page.locator(selector).evaluateAll((all) => all.map((it) => it.href.split("shop/")[1]));
  assert.deepEqual(await targets("[data-result=issue] .meta a"), ["2.0.0-rc.1/#pr-20", "1.9.1/#pr-21"]);
  assert.deepEqual((await targets("[data-result=change] .hit")).sort(), ["1.9.1/#pr-21", "2.0.0/#pr-20"]);
});

test("what is typed after a filter is no part of it", async (t) => {
  const page = await open(browser, t, `${url}search/`);
  await page.selectOption("[name=project]", "ferry");
  for (const step of [() => results(page), () => page.goto(`${url}search/?q=project:ferry`)]) {
    await step();
    await page.focus("[name=q]");
    await page.keyboard.type("volume");
    assert.equal(await page.inputValue("[name=q]"), "project:ferry volume");
  }
});

test("after Back the arrow keys go on from the result that was opened", async (t) => {
  const page = await open(browser, t, `${url}search/?q=project:ferry`);
  await results(page);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await page.waitForSelector("[data-keeps-place]");
  await page.keyboard.press("Enter");
  await page.waitForURL((address) => !address.pathname.endsWith("/search/"));
  await page.goBack();
  await page.waitForSelector("[data-result]:nth-child(3) .hit:focus");
  await page.keyboard.press("ArrowDown");
  await page.waitForSelector("[data-result]:nth-child(4) .hit:focus");
});

test("a key with a version opens with the answer of the command", async (t) => {
  const page = await open(browser, t, `${url}search/`);
  for (const [version, opening] of [
    ["2.2.3", "FERRY-412: Ferry 2.2.3 has the fix."],
    ["2.2.2", "FERRY-412: Not fixed in Ferry 2.2.2."],
    ["9.0.0-rc.1", "FERRY-412: It is not known whether 9.0.0-rc.1 has the fix."],
  ]) {
    const query = `is FERRY-412 fixed in ${version}`;
    await page.fill("[name=q]", query);
    await results(page);
    const { answers } = JSON.parse(await example.run("search", "--json", query));
    const { answer, reason, upgrade_to: target } = answers[0];
    const advice = target ? ` Upgrade to ${target}.` : "";
    const onward = target ? ` See what changes in ${target}` : "";
    const reply = page.locator("#status > .reply:first-child");
    assert.equal(await reply.getAttribute("data-answer"), answer);
    assert.equal(await reply.textContent(), `${opening}${advice} ${reason}${onward}`);
  }
});
