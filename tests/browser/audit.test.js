// The audit page, and the files that it reads.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { inventArchive, random } from "../support/archive.js";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { repository, Site, temporaryFolder } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const site = Site.example();
for (const [name, text] of Object.entries(inventArchive({ streams: 4, patches: 6, changes: 60, components: 3 }))) {
  site.write(name, text);
}
site.write(
  "content/till/CHANGELOG.md",
  `## 1.10\n- [SHOP-7](https://jira.example.org/browse/SHOP-7): Round up https://github.com/acme/shop/commit/0123abcd
### CVE-2025-1000: =HYPERLINK("x") <img src=x> | b\n\nFixed: 1.10\n\n## 1.9\n- Begin`,
);
const server = await host((await site.build()).output);
const clipboard = { permissions: ["clipboard-read", "clipboard-write"] };
const done = (page) => page.waitForSelector("[data-audit-state=done]");
const column = (page, at) => page.locator(`tbody tr > :nth-child(${at})`).allTextContents();

async function check(page, project, version, text) {
  await page.selectOption("#project", project);
  await page.fill("#version", version);
  await page.fill("#text", text);
  await page.getByRole("button", { name: "Check" }).click();
  await done(page);
}

async function copied(page, label) {
  await page.getByRole("button", { name: label }).click();
  await page.getByText("Copied").first().waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

test("the page and the command agree", async (t) => {
  const page = await open(browser, t, `${server.url}audit/`);
  const [releases, { pick }] = [await site.releases(), random(1)];
  const keys = [...new Set(releases.flatMap((it) => it.references))];
  const questions = [
    ["tidewatch", "1.1.9"],
    ["tidewatch", "1.0.x"],
    ["edge", "5.0.0"],
    ["till", "1.9"],
    ...Array.from({ length: 16 }, () => pick(releases)).map((it) => [it.project, it.version]),
  ];
  const answers = new Set();
  for (const [project, version] of questions) {
    const own = releases.filter((it) => it.project === project).flatMap((it) => it.references);
    const some = Array.from({ length: 40 }, (_, at) => pick(at % 4 === 0 || own.length === 0 ? keys : own));
    for (const text of [[...some, "#240", "0123abc", "ghsa-5555-6666-7777", "TIDE-118"].join("\n"), ""]) {
      await check(page, project, version, text);
      site.write("keys.txt", text);
      const file = text ? [`${site.root}/keys.txt`] : [];
      const printed = await site.run("audit", version, ...file, "--project", project).catch((it) => it.stdout);
      const lines = printed.trimEnd().split("\n");
      const end = lines.indexOf("");
      const rows = lines.slice(1, Math.max(end, 1)).map((line) => line.replace(/ +/g, " "));
      const shown = await page.locator("tbody tr").evaluateAll((rows) => {
        const cells = (row) => [...row.children].map((cell) => cell.lastChild?.textContent);
        return rows.map((row) => cells(row).filter(Boolean).join(" "));
      });
      assert.deepEqual(shown, rows, `${project} ${version}`);
      assert.deepEqual(await page.locator("#status p").allTextContents(), lines.slice(end + 1));
      for (const answer of await column(page, 2)) answers.add(answer);
    }
  }
  for (const answer of ["yes", "likely", "no", "unknown"]) assert.ok(answers.has(answer), answer);
});

test("it takes the same keys out of a text as the command, and so does its link", async (t) => {
  const page = await open(browser, t, `${server.url}audit/`, clipboard);
  for (const [text, expected] of JSON.parse(fs.readFileSync(`${repository}/tests/fixtures/pasted.json`))) {
    await check(page, "till", "1.9", typeof text === "string" ? text : JSON.stringify(text));
    const keys = await column(page, 1);
    assert.deepEqual(keys.toSorted(), expected.toSorted());
    if (keys.length === 0) continue;
    const shared = await open(browser, t, await copied(page, "Copy a link"));
    await done(shared);
    assert.deepEqual(await column(shared, 1), keys);
  }
  await check(page, "till", "1.9", "Nothing to see");
  await page.getByText("The text has no issue key").waitFor();
  await check(page, "till", "one", "SHOP-7");
  await page.getByText("Version one was not found").waitFor();
});

test("what is pasted reaches no host and no address, and a link has only the keys", async (t) => {
  const requests = [];
  t.after(() => Object.assign(server, { intercept: undefined }));
  server.intercept = ({ method, url, headers }) => !requests.push(`${method} ${url} ${headers.referer}`);
  const page = await open(browser, t, `${server.url}audit/`, clipboard);
  await check(page, "edge", "5.0.1+e2", "On payroll-db: CVE-2025-99101");
  assert.equal(page.url(), `${server.url}audit/`);
  const link = await copied(page, "Copy a link");
  assert.equal(link, `${server.url}audit/#project=edge&version=5.0.1%2Be2&keys=CVE-2025-99101`);
  await done(await open(browser, t, link));
  assert.doesNotMatch(requests.join("\n"), /payroll|99101|POST/i);
});

test("an export keeps text as text", async (t) => {
  const page = await open(browser, t, `${server.url}audit/`, clipboard);
  const ids = ["CVE-2025-1000", "=1+1", "@SUM(A1)", "MAR-12", "<b>|x"];
  await check(page, "till", "1.9", JSON.stringify({ matches: ids.map((id) => ({ vulnerability: { id } })) }));
  assert.equal(await page.locator("#result :is(img, b)").count(), 0);
  assert.match(await copied(page, "Copy the table"), /^\| \\<b\\>\\\|x \| unknown \|/m);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
  const [, first, ...rest] = fs
    .readFileSync(await download.path(), "utf8")
    .trimEnd()
    .split("\r\n");
  assert.match(first, /^"CVE-2025-1000","no","","'1\.10",".*","'=HYPERLINK\(""x""\)/);
  assert.deepEqual(
    rest.map((line) => line.split(",")[0]),
    [`"'=1+1"`, `"'@SUM(A1)"`, `"'MAR-12"`, `"<b>|x"`],
  );
});

test("a file that fails gives an error and no table, and Retry mends it", async (t) => {
  const page = await open(browser, t, `${server.url}audit/`);
  await check(page, "till", "1.9", "SHOP-7");
  t.after(() => Object.assign(server, { intercept: undefined }));
  server.intercept = ({ url }, response) => /answers\/[0-9a-f]+\.json/.test(url) && response.writeHead(404).end();
  await page.getByRole("button", { name: "Check" }).click();
  await page.waitForSelector("[data-audit-state=error]");
  assert.equal(await page.locator("table").count(), 0);
  server.intercept = undefined;
  await page.getByRole("button", { name: "Retry" }).click();
  await page.getByText("Upgrade to 1.10, which fixes 1 of these.").waitFor();
});

test("a search for several keys, a release and an issue lead on to what to do", async (t) => {
  const page = await open(browser, t, `${server.url}search/?q=TIDE-61+TIDE-118+TIDE-140`);
  await page.getByText("Check all these keys").click();
  await page.waitForSelector("[data-audit-state=idle]:has(form)");
  assert.match(await page.inputValue("#text"), /TIDE-61 TIDE-118 TIDE-140/);
  await page.goto(`${server.url}releases/edge/5.0.1_e2/`);
  await page.getByText("Check a report against this release").click();
  await page.getByText(/^Ferry Edge 5\.0\.1\+e2: /).waitFor();
  await page.goto(`${server.url}issues/cve-2025-99101.html`);
  await page.fill("form[data-verdicts] input", "2.3.0");
  await page.keyboard.press("Enter");
  await page.getByText("Upgrade to 2.3.3.").waitFor();
});

test("the manual's example with curl and jq gives what `has` gives", async () => {
  const [, script] = /```sh\n(.*?)```/s.exec(fs.readFileSync(`${repository}/docs/answers.md`, "utf8"));
  const run = (version) => {
    const own = script.replace("https://example.org/releases", server.url.slice(0, -1)).replace("2.3.1", version);
    return promisify(execFile)("sh", ["-ec", own], { cwd: temporaryFolder(), env: { ...process.env, no_proxy: "*" } });
  };
  for (const { project, version } of (await site.releases()).filter((it) => it.project === "ferry")) {
    const printed = await site.run("has", "CVE-2025-99101", version, "--project", project).catch((it) => it.stdout);
    assert.equal((await run(version)).stdout, `${printed.split(":")[0]}\n`, version);
  }
  await assert.rejects(run("9.9"), /no such release/);
});
