// The compare page, and "Is it in my version?".

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { inventArchive, random } from "../support/archive.js";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { repository, Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const site = Site.example().copy(`${repository}/tests/fixtures/formats/github`, "content/plain");
for (const [name, text] of Object.entries(inventArchive({ streams: 4, patches: 12, changes: 60, components: 3 }))) {
  site.write(name, text);
}
const { url } = await host((await site.build()).output);
const done = (page) => page.waitForSelector("[data-compare-state=done]");

test("the page and the command agree", async (t) => {
  const page = await open(browser, t, url, { permissions: ["clipboard-read", "clipboard-write"] });
  const [releases, { pick }] = [await site.releases(), random(1)];
  let everything = "";
  for (let round = 0; round < 60; round++) {
    const { project, version: from } = pick(releases);
    const to = pick(releases.filter((it) => it.project === project)).version;
    await page.goto(`${url}compare/?${new URLSearchParams({ project, from, to })}`);
    await done(page);
    await page.click("#markdown");
    await page.getByText("Copied").waitFor();
    const printed = await site.run("diff", from, to, "--project", project, "--format", "markdown");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), printed);
    assert.equal(
      await page.locator("[data-change]").count(),
      printed
        .split(/^## (?=Missing|Reverted|Added)/m)
        .slice(1)
        .join("")
        .match(/^- /gm)?.length ?? 0,
    );
    everything += printed;
  }
  for (const part of [
    "Missing from",
    "Reverted on the way",
    "already had",
    "archive lacks",
    "downgrade",
    "## Images",
  ]) {
    assert.ok(everything.includes(part), `no pair showed "${part}"`);
  }
});

test("a release leads to it, and its filters are in the address", async (t) => {
  const page = await open(browser, t, `${url}releases/ferry/2.4.0-rc.0/`);
  await page.click(".title a:text('Compare')");
  await done(page);
  assert.equal(await page.locator("[data-change]").count(), 9);
  await page.selectOption("[name=component]", "router");
  await done(page);
  await page.fill("[name=text]", "HTTP");
  await page.reload();
  await done(page);
  assert.match(await page.innerText("[data-change]"), /serve HTTP\/3/);
  assert.equal(await page.locator("[data-change]").count(), 1);
});

test("an unknown version or project is named", async (t) => {
  const page = await open(browser, t, `${url}compare/?project=ferry&from=v2.3.0&to=9.9`);
  await page.getByText("Version 9.9 was not found in this archive.").waitFor();
  await page.goto(`${url}compare/?project=none`);
  await page.getByText("This archive has no project none.").waitFor();
  assert.equal(await page.locator("[data-change]").count(), 0);
});

test("an issue's page answers for any version", async (t) => {
  const page = await open(browser, t, url);
  for (const [issue, version, answer] of [
    ["ferry-412", "v2.2.3", /^Yes, 2.2.3 has it/],
    ["ferry-412", "2.4", /^Yes, 2.4.0 has it/],
    ["ferry-412", "2.4.0RC1", /^Yes, 2.4.0-rc.1 has it/],
    ["ferry-412", "2.3.2", /^Not found in this archive for 2.3.2/],
    ["ferry-412", "7", /^Version 7 is not in this archive/],
    ["ferry-338", "2.3.3", /^It was reverted/],
  ]) {
    await page.goto(`${url}issues/${issue}.html`);
    await page.getByLabel("Is it in my version?").fill(version);
    await page.keyboard.press("Enter");
    assert.match(await page.innerText("output:not(:empty)"), answer);
  }
});

const version1 = ["assets/comparison.js", "assets/lineage.js", "assets/my-version.js", "templates/issue.html"];
for (const kept of [...version1.map((file) => [file]), version1]) {
  test(`a theme of version 1 still answers with its own ${kept.join(", ")}`, async (t) => {
    const themed = Site.example();
    for (const file of kept) {
      themed.write(`themes/default/${file}`, readFileSync(`${repository}/tests/fixtures/theme-1/${file}`, "utf8"));
    }
    const { url } = await host((await themed.build()).output);
    const page = await open(browser, t, `${url}issues/ferry-338.html`);
    await page.getByLabel("Is it in my version?").fill("2.3.3");
    await page.keyboard.press("Enter");
    assert.match(await page.innerText("output:not(:empty)"), /^It was reverted/);
    await page.goto(`${url}releases/ferry/2.4.0-rc.0/`);
    await page.click(".title a:text('Compare')");
    await done(page);
    assert.equal(await page.locator("[data-change]").count(), 9);
  });
}

test("latest is the release that the command calls so", async (t) => {
  const patched = Site.example();
  patched.write(
    "content/lock/CHANGELOG.md",
    "## 1.1.1b\n- Close the gate\n## 1.1.1a\n- Oil the hinge\n## 1.1.1\n- Open the gate\n",
  );
  patched.write("content/lock/2.0.0.md", "+++\nprerelease = true\n+++\n- Paint the gate\n");
  const { url } = await host((await patched.build()).output);
  const page = await open(browser, t, `${url}compare/?project=lock&from=1.1.1&to=latest`);
  await done(page);
  const printed = await patched.run("diff", "1.1.1", "latest", "--project", "lock", "--format", "markdown");
  assert.doesNotMatch(printed, /Paint/);
  assert.doesNotMatch(await page.innerText("main"), /Paint/);
  assert.equal(await page.locator("[data-change]").count(), printed.match(/^- /gm)?.length ?? 0);
});
