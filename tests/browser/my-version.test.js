// A reader names their version once, and every page answers for it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());
const { url } = await host((await Site.example().build()).output);
const ISSUE = "issues/cve-2025-99101.html";

async function ask(page, version) {
  await page.fill(".ask input", version);
  await page.evaluate(() => delete document.querySelector(".ask output").dataset.answer);
  await page.keyboard.press("Enter");
  return said(page);
}

const said = async (page) => (await page.waitForSelector(".ask output[data-answer]")).innerText();
const chips = (page) => page.locator(".mine button").allTextContents();

test("a version that is typed once is answered on every page, until one click forgets it", async (t) => {
  const page = await open(browser, t, url + ISSUE);
  assert.match(await ask(page, "v2.3.1"), /^Not fixed in Ferry 2\.3\.1\. Upgrade to 2\.3\.3\./);
  assert.equal(await page.locator(".verdict:visible").count(), 1);
  assert.equal(page.url(), `${url}${ISSUE}?my=ferry@2.3.1`);

  const shown = async (path, selector) => {
    await page.goto(url + path);
    const text = await (await page.waitForSelector(selector)).innerText();
    assert.deepEqual(await chips(page), ["Ferry 2.3.1"]);
    assert.match(page.url(), /my=ferry@2\.3\.1/);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => axe.run({ preload: false }));
    assert.deepEqual(
      violations.map((it) => `${path}: ${it.id} at ${it.nodes[0].html}`),
      [],
    );
    return text;
  };
  assert.match(await shown(ISSUE, "output .verdict"), /Not fixed in Ferry 2\.3\.1/);
  assert.match(await shown("search/?q=CVE-2025-99101", "[data-result=issue] .verdict"), /Not fixed in Ferry 2\.3\.1/);
  assert.match(await shown("search/?q=header+frames", "[data-result=change] [data-answer]"), /Ferry 2\.3\.1/);
  assert.match(await shown("releases/ferry/2.4.1/", "[data-release] p"), /You have 2\.3\.1, which is older/);
  assert.match(await shown("releases/ferry/2.3.1/", "[data-release] p"), /This is your version/);
  assert.match(await shown("releases/ferry/", "output .verdict"), /Upgrade to 2\.3\.3, the latest release of 2\.3/);
  assert.match(await shown("security/", "output .verdict"), /Ferry 2\.3\.1 lacks 1 security fix\. Upgrade to 2\.3\.3/);
  assert.equal(
    await page.innerText("li:has(a:text-is('CVE-2025-99101')) [data-answer=no]"),
    "Not fixed in Ferry 2.3.1.",
  );
  assert.match(await shown("audit/", ".summary"), /^Ferry 2\.3\.1: 1 not fixed/);
  await shown("compare/", "[data-compare-state=done] .verdict");
  assert.deepEqual([await page.inputValue("[name=from]"), await page.inputValue("[name=to]")], ["2.3.1", "2.4.1"]);

  await page.click(".mine button");
  assert.equal(page.url(), `${url}compare/`);
  await page.goBack();
  await page.waitForSelector("[data-audit-state=idle]");
  assert.deepEqual([await chips(page), page.url()], [[], `${url}audit/`]);
});

test("one box takes the version of any project of the page, and suggests them all", async (t) => {
  const page = await open(browser, t, url + ISSUE);
  await page.focus(".ask input");
  await page.waitForSelector("datalist option[value='5.0.2+e1']", { state: "attached" });
  assert.equal(await page.locator("datalist option[value='2.3.3']").count(), 1);
  assert.equal(await page.locator("main input").count(), 1);
  assert.match(await ask(page, "5.0.2+e1"), /^Ferry Edge 5\.0\.2\+e1 has the fix/);
  assert.match(await ask(page, "Ferry 2.2.1"), /Not fixed in Ferry 2\.2\.1/);
  assert.deepEqual(await chips(page), ["Ferry Edge 5.0.2+e1", "Ferry 2.2.1"]);
  assert.match(await ask(page, "soon"), /^Version soon was not found/);
  assert.match(await ask(page, "9.9.9"), /Which one do you use/);
  await page.click("output button:text-is('Ferry')");
  await page.waitForSelector(".mine button:text-is('Ferry 9.9.9')");
});

test("a link shows its version, with a plus written either way, and leaves the reader's own", async (t) => {
  const context = await browser.newContext();
  t.after(() => context.close());
  const own = await open(context, t, url + ISSUE);
  await ask(own, "5.1.1+e1");
  assert.match(own.url(), /\?my=edge@5\.1\.1%2Be1$/);
  for (const written of ["5.0.1+e2", "5.0.1%2Be2"]) {
    const shared = await open(context, t, `${url}${ISSUE}?my=edge@${written}`);
    assert.match(await said(shared), /^Not fixed in Ferry Edge 5\.0\.1\+e2/);
    await shared.goto(`${url}security/`);
    assert.match(await said(shared), /^Ferry Edge 5\.0\.1\+e2 lacks/);
  }
  await own.goto(url + ISSUE);
  assert.match(await said(own), /^Ferry Edge 5\.1\.1\+e1 has the fix/);

  await own.goto(`${url}compare/?project=edge&from=5.0.1+e2&to=5.0.2+e1`);
  await own.waitForSelector("[data-compare-state=done] .verdict");
  assert.equal(await own.inputValue("[name=from]"), "5.0.1+e2");
});

test("builds that share an answer give it, and others each give their own", async (t) => {
  const notes = "## 1.0.0+r2\n- Keep the basket (SHOP-2)\n## 1.0.0+r1\n- Round the total (SHOP-1)\n";
  const { url } = await host((await new Site({ "content/CHANGELOG.md": notes }).build()).output);
  const page = await open(browser, t, `${url}issues/shop-1.html`);
  assert.match(await ask(page, "1.0.0"), /^1\.0\.0 has the fix\.\s+Every build of 1\.0\.0 has this answer/);
  await page.goto(`${url}issues/shop-2.html`);
  assert.match(await said(page), /^Not fixed in 1\.0\.0\+r1\..*1\.0\.0\+r2 has the fix/s);
  assert.equal(await page.getAttribute("output", "data-answer"), "no");
});

test("a release's page takes it for the reader's version, and junk in a link is ignored", async (t) => {
  const page = await open(browser, t, `${url}releases/ferry/2.3.2/?my=../x@1&my=<b>@<i>&my=ferry`);
  await page.click(".claim");
  await page.waitForSelector("[data-release] p:has-text('This is your version')");
  assert.deepEqual([await chips(page), page.url()], [["Ferry 2.3.2"], `${url}releases/ferry/2.3.2/?my=ferry@2.3.2`]);
});

test("a browser that stores nothing still answers", async (t) => {
  const page = await open(browser, t, "about:blank");
  await page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException("blocked", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get: refuse });
  });
  await page.goto(url + ISSUE);
  assert.match(await ask(page, "2.3.3"), /^Ferry 2\.3\.3 has the fix/);
  await page.reload();
  assert.match(await said(page), /2\.3\.3 has the fix/);
});
