// The compare page, and the box "Your version" on an issue's page.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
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
const cases = `${repository}/tests/fixtures/answers`;
const caseNames = readdirSync(cases).flatMap((name) => /^(.*)\.md$/.exec(name)?.[1] ?? []);
for (const name of caseNames) {
  site.write(`content/${name}/CHANGELOG.md`, readFileSync(`${cases}/${name}.md`, "utf8"));
  site.write(`content/${name}/project.toml`, `repository = "acme/${name}"`);
}
site.write("content/long-way/CHANGELOG.toml", readFileSync(`${cases}/long-way.toml`, "utf8"));
site.write("content/way-up/project.toml", 'repository = "acme/way-up"\nupgrade_through = "streams"');
site.write("content/kiosk/project.toml", 'upgrade_through = "streams"');
for (const [version, shipped] of Object.entries({ "2.0.0": "2.0.0", "2.1.0": "2.1.1", "2.2.0": "3.1.0" })) {
  site.write(`content/kiosk/${version}.md`, `+++\nbundled = { way-up = "${shipped}" }\n+++\n- Ship ${shipped}`);
}
site.write("content/imported/CHANGELOG.md", readFileSync(`${cases}/imported.txt`, "utf8"));
site.write("content/imported/git.history", readFileSync(`${cases}/imported.history`, "utf8"));
site.write("content/imported/project.toml", 'repository = "acme/imported"');
for (const [patch, edge] of ["4.9.0", "5.0.0+e1", "5.1.7"].entries()) {
  site.write(`content/kiosk/1.0.${patch}.md`, `+++\nbundled = { edge = "${edge}" }\n+++\n- Ship Edge ${edge}`);
}
const { url } = await host((await site.build()).output);
const done = (page) => page.waitForSelector("[data-compare-state=done]");

async function enter(field, text) {
  await field.fill(text);
  await field.press("Enter");
}

/** The page has this pair in its form, and opens with the command's headline and number of new changes. */
async function assertCompares(page, project, from, to) {
  await done(page);
  assert.deepEqual([await page.inputValue("[name=from]"), await page.inputValue("[name=to]")], [from, to]);
  const printed = await site.run("diff", from, to, "--project", project, "--format", "markdown");
  assert.equal(await page.locator("#status .verdict").evaluate((it) => it.firstChild.data), printed.split("\n\n")[1]);
  assert.equal(await page.innerText(".tiles [data-count=added] b"), /## New changes \((\d+)\)/.exec(printed)[1]);
}

test("the page and the command agree", async (t) => {
  const page = await open(browser, t, url, { permissions: ["clipboard-read", "clipboard-write"] });
  const [releases, { pick }] = [await site.releases(), random(1)];
  let everything = "";
  const longWay = { project: "long-way", from: "1.0.2", to: "2.1.0" };
  const choices = [
    longWay,
    { ...longWay, component: "till", category: "fixed" },
    { project: "ferry", from: "2.3.3", to: "2.4.0" },
  ];
  for (const [from, to] of [
    ["1.0.1", "1.1.1"],
    ["1.1.1", "1.0.1"],
    ["1.0.0", "1.1.0"],
  ])
    choices.push({ project: "imported", from, to });
  for (const [from, to] of [
    ["5.0.0", "5.1.1"],
    ["5.0.2", "5.1.0"],
    ["5.1.1", "5.0.1+e2"],
  ])
    choices.push({ project: "edge", from, to });
  choices.push({ project: "kiosk", from: "1.0.0", to: "1.0.1" }, { project: "kiosk", from: "1.0.1", to: "1.0.2" });
  choices.push({ project: "kiosk", from: "2.0.0", to: "2.2.0" }, { project: "ferry", from: "2.2.1", to: "2.4.x" });
  for (const [from, to] of [
    ["1.0.0", "3.1.x"],
    ["2.0.0", "3.1.0"],
    ["3.0.2", "3.1.0"],
  ])
    choices.push({ project: "way-up", from, to });
  for (const project of [...caseNames, ...Array.from({ length: 45 }, () => pick(releases).project)]) {
    const own = releases.filter((it) => it.project === project);
    choices.push({ project, from: pick(own).version, to: pick(own).version });
  }
  for (const choice of choices) {
    await page.goto(`${url}compare/?${new URLSearchParams(choice)}`);
    await done(page);
    await page.click("#markdown");
    await page.getByText("Copied").waitFor();
    const { from, to, ...options } = choice;
    const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
    const printed = await site.run("diff", from, to, ...flags, "--format", "markdown");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), printed);
    const answer = JSON.parse(await site.run("diff", from, to, ...flags, "--format", "json"));
    for (const part of ["added", "missing", "reverted", "unconfirmed", "actions", "advisories", "regressions"]) {
      assert.equal(await page.locator(`#${part} .changes > li`).count(), answer[part].length, part);
    }
    everything += printed;
  }
  for (const part of [
    "## Changes that 1.0.2 has and 2.1.0 does not",
    "## Changes that were reverted",
    "you have it already, as a backport",
    "This archive has no notes for",
    "This downgrade",
    "is older than",
    "## Images",
    "Unconfirmed",
    "Filtered by",
    "## Advisories that would apply to you",
    "through Tidewatch",
    "### Tidewatch 1.2.0",
    "not compared",
    "End of support",
    "Upgrade in steps: ",
    "repeated up to",
    "that loses nothing",
    "loses nothing that the notes list",
    "last listed in",
    "- way-up: Print the total again",
  ]) {
    assert.ok(everything.includes(part), `no pair showed "${part}"`);
  }
});

test("a release leads to it, and its filters are in the address", async (t) => {
  const page = await open(browser, t, `${url}releases/ferry/2.4.0-rc.0/`);
  await page.click("main .meta a:text('Compare')");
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
  await page.getByText("This archive has no project called none.").waitFor();
  assert.equal(await page.locator("[data-change]").count(), 0);
});

test("a version with several builds lists them, and a comparison leads on to its upstreams", async (t) => {
  const page = await open(browser, t, `${url}compare/?project=edge&from=5.0.0&to=5.0.1`);
  await page.getByText("5.0.1 has several builds: 5.0.1+e1 and 5.0.1+e2.").waitFor();
  await enter(page.locator("[name=to]"), "5.0.2+e1");
  await page.getByRole("link", { name: "Ferry 2.3.0 to 2.3.3" }).click();
  await page.waitForURL(`${url}compare/?project=ferry&from=2.3.0&to=2.3.3`);
  await assertCompares(page, "ferry", "2.3.0", "2.3.3");
});

test("a report opens with whole actions, and folds what is long", async (t) => {
  const page = await open(browser, t, `${url}compare/?project=long-way&from=1.0.2&to=2.1.0`);
  await done(page);
  assert.equal(await page.locator("#report > :first-child").getAttribute("id"), "actions");
  assert.match(await page.locator("[data-action=upgrade] pre").first().innerText(), /^shop migrate \\\n {4}--to/);
  assert.match(await page.innerText("[data-action=removed]"), /The <blink> theme/);
  assert.equal(await page.getByText("Fix door 11").isVisible(), false);
  assert.equal(await page.getByText("Keep the basket").isVisible(), false);
  await page.click("#added summary");
  assert.equal(await page.getByText("Fix door 11").isVisible(), true);
  await page.fill("[name=text]", "door");
  await page.locator(".notes li", { hasText: /the text “door”\. Hidden: .*\b1 missing change/ }).waitFor();
  assert.match(await page.innerText("#status .verdict"), /^This upgrade loses 1 security fix\./);
});

test("while a pair loads, the page says so and copies nothing", async (t) => {
  const page = await open(browser, t, `${url}compare/?project=long-way&from=2.0.1&to=2.1.0`);
  await done(page);
  let release;
  const gate = new Promise((resolve) => {
    release = resolve;
  });
  await page.route("**/1.0.0.json", (route) => gate.then(() => route.continue()));
  await enter(page.locator("[name=from]"), "1.0.0");
  await page.getByText("Loading…").waitFor();
  assert.deepEqual([await page.isDisabled("#markdown"), await page.innerText("#report")], [true, ""]);
  release();
  await assertCompares(page, "long-way", "1.0.0", "2.1.0");
});

test("without a clipboard, the report is offered as text", async (t) => {
  const page = await open(browser, t, `${url}compare/?project=long-way&from=2.0.1&to=2.1.0`);
  await done(page);
  await page.evaluate(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await page.click("#markdown");
  assert.match(await page.getByLabel("Copy the text from here").inputValue(), /^# long-way 2.0.1 to 2.1.0/);
});

/** The answer of the command, its reason, and any release to move to. */
async function has(site, ...question) {
  const printed = await site.run("has", ...question).catch((no) => no.stdout);
  const [, answer, reason, advice] = /^(\w+): (.*)\n(.*)/.exec(printed);
  return { answer, reason, advice: answer === "yes" ? "" : advice };
}

/** The same of an issue's page. It forgets the version afterwards, so that the next reply stands alone. */
async function ask(page, text) {
  const form = page.locator("form[data-verdicts]");
  await enter(form.getByLabel("Your version"), text);
  const reply = await form.locator("output[data-answer] .verdict").evaluate((it) => ({
    answer: it.parentElement.dataset.answer,
    reason: it.querySelector("small").childNodes[1].data,
    advice: it.firstChild.data.replace(/^.*?\.( |$)/, ""),
  }));
  await page.getByRole("button", { name: /^Forget / }).click();
  await form.locator("output:empty").waitFor({ state: "attached" });
  return reply;
}

test("an issue's page gives the answer of the command, for any version", async (t) => {
  const page = await open(browser, t, url);
  const strengths = new Set();
  for (const [project, issue, versions] of [
    ["ferry", "ferry-412", ["v2.2.3", "2.4", "2.4.0RC1", "2.3.2", "2.3.99", "7"]],
    ["ferry", "ferry-338", ["2.3.3", "latest"]],
    ["edge", "ferry-412", ["5.0.0", "5.0.1+e1", "5.0.2+e1", "5.1"]],
    ["tidewatch", "ghsa-2222-3333-4444", ["1.0.0", "1.1.0", "1.1.7", "1.2.0", "3"]],
    ["kiosk", "cve-2025-99101", ["1.0.0", "1.0.0.5", "1.0.1", "1.0.2", "1.0.9"]],
    ["advisory-section", "cve-2024-1111", ["0.9", "1.1.4", "1.1.5", "1.1.10", "1.2.0", "1.2.2", "1.2.9", "2"]],
    ["old-fix-in-a-new-stream", "cve-2021-11111", ["1.2.0", "1.2.2", "1.3.0"]],
    ["imported", "cve-2024-7000", ["1.0.0", "1.0.1", "1.1.0", "1.1.1"]],
    ["prose-fix-vs-affected", "cve-2025-2222", ["1.2.1", "1.2.2"]],
  ]) {
    await page.goto(`${url}issues/${issue}.html`);
    for (const version of versions) {
      const printed = await has(site, issue, version, "--project", project);
      assert.deepEqual(await ask(page, `${project} ${version}`), printed, `${issue} in ${project} ${version}`);
      strengths.add(printed.answer);
    }
  }
  assert.deepEqual([...strengths].sort(), ["likely", "no", "unknown", "yes"]);
});

test("a version with no place among the releases is unknown to both, and is not remembered", async (t) => {
  const page = await open(browser, t, `${url}issues/cve-2024-1111.html`);
  const printed = await has(site, "cve-2024-1111", "1.1.5-rc.1", "--project", "advisory-section");
  assert.deepEqual(printed, { answer: "unknown", reason: "Version 1.1.5-rc.1 is not in this archive.", advice: "" });
  await enter(page.getByLabel("Your version"), "advisory-section 1.1.5-rc.1");
  assert.equal(
    await page.innerText("output[data-answer=unknown]"),
    "Version 1.1.5-rc.1 was not found in this archive.",
  );
  assert.equal(page.url(), `${url}issues/cve-2024-1111.html`);
});

test("builds that share an answer give the one that the command has for each", async (t) => {
  const page = await open(browser, t, `${url}issues/ferry-412.html`);
  const shown = await ask(page, "5.0.1");
  for (const build of ["5.0.1+e1", "5.0.1+e2"]) {
    const printed = await has(site, "ferry-412", build, "--project", "edge");
    assert.deepEqual(shown, { ...printed, reason: `Every build of 5.0.1 has this answer. ${printed.reason}` });
  }
});

test("a page finds a version in each spelling that the command takes", async (t) => {
  const fix = "- [SHOP-7](https://issues.example.org/browse/SHOP-7): Keep the basket";
  const spelled = new Site({
    "content/shop/CHANGELOG.md": `## 1.1\n## 1.0.0.post1\n## 1.0.0\n## 1.0.0-beta.1\n${fix}\n## 1.0.0a2\n## 0.9.0\n`,
    "content/shop/project.toml": 'versions = "pep440"',
  });
  const page = await open(browser, t, `${(await host((await spelled.build()).output)).url}issues/shop-7.html`);
  const answers = [];
  for (const version of ["1.0.0b1", "1.0B1", "v1.0.0-b.1", "1.0.0-alpha.2", "1.0.0.rev1", "1.1.0", "0.9"]) {
    const printed = await has(spelled, "SHOP-7", version);
    assert.deepEqual(await ask(page, version), printed, version);
    answers.push(printed.answer);
  }
  assert.deepEqual(answers, ["yes", "yes", "yes", "no", "yes", "yes", "no"]);
});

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
  const changes = ["Close the gate", "Oil the hinge"];
  assert.deepEqual(printed.match(/(?<=^- )[\w ]+\w/gm).sort(), changes);
  const shown = await page.locator("[data-change]").allTextContents();
  assert.deepEqual(shown.map((text) => changes.find((it) => text.includes(it))).sort(), changes);
});
