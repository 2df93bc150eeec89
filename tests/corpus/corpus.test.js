// Sites built from real notes. `.ci/run` runs these when the corpus is beside the checkout.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { launch, open, results } from "../support/browser.js";
import { host } from "../support/host.js";
import { brokenLinks } from "../support/links.js";
import { compareEngines, inventQueries } from "../support/oracle.js";
import { filesIn, repository, Site } from "../support/site.js";

const corpus = `${repository}/../shared/corpus`;
const large = `${process.env.LARGE ?? `${repository}/target/large`}/content`;
const browser = await launch();
after(() => browser.close());

test("the reference notes are searchable, and their replay is marked", async (t) => {
  const { url } = await host((await new Site().copy(`${corpus}/reference`, "content/reference").build()).output);
  const page = await open(browser, t, url);
  for (const query of ["OCPBUGS-35801", "nil pointer"]) {
    await page.goto(`${url}search/?${new URLSearchParams({ q: query })}`);
    await results(page);
    await page.locator("[data-result=change] .hit").first().click();
    await page.waitForURL(`${url}releases/reference/4.17.0-rc.4/#pr-355`);
    assert.match(await page.innerText(":target"), /OCPBUGS-35801/);
  }
  await page.locator("article").getByText("These changes first shipped in earlier releases.").first().waitFor();
});

test("real changelogs have no broken link, and both engines agree on them", async (t) => {
  const site = await new Site().copy(`${corpus}/changelogs`, "content").build();
  // A note's own link to "/docs/" leads to another part of its author's host.
  const leavesTheSite = (link) => link.includes(": /") && !link.includes(": /some/where/");
  assert.deepEqual(
    brokenLinks(site.output).filter((link) => !leavesTheSite(link)),
    [],
  );
  const page = await open(browser, t, (await host(site.output)).url);
  assert.ok((await compareEngines(site, page, inventQueries(await site.releases(), 64))) > 32);
});

test("a distribution has the fixes of the upstreams that it ships", async (t) => {
  const site = await new Site().copy(`${corpus}/vendor/content`, "content").build();
  const shipped = (await site.releases()).filter((it) => it.project === "rke2");
  assert.ok(shipped.length > 40);
  for (const { version, bundled } of shipped) {
    assert.equal(bundled.find((it) => it.name === "Kubernetes")?.version, version.split("+")[0]);
  }
  const [issue] = JSON.parse(await site.run("search", "GO-2023-2341", "--json")).results;
  assert.deepEqual(
    issue.streams.filter((it) => it.via).map((it) => it.version),
    ["1.25.16+rke2r1", "1.26.11+rke2r1", "1.27.8+rke2r1", "1.28.4+rke2r1"],
  );
  const page = await open(browser, t, (await host(site.output)).url);
  const versions = ["1.28.3", "rke2 1.28.3", "v1.28.4+rke2r1", "3.5.9", "1.28.99", "1.28", "rke2 1.28.4"];
  const questions = versions.map((version) => `is CVE-2023-5528 fixed in ${version}`);
  const queries = ["CVE-2023-5528", "1.28.3", "windows is:security project:rke2", ...questions];
  assert.equal(await compareEngines(site, page, queries), queries.length);
});

test("the large archive is whole, with its issues apart or grouped", async (t) => {
  const site = await new Site().copy(large, "content").build();
  const releases = await site.releases();
  assert.deepEqual(brokenLinks(site.output), []);
  assert.ok(filesIn(`${site.output}/search`).length < 6500);
  for (const { url, changes } of releases) {
    for (const issue of changes.flatMap((change) => change.issues)) {
      const page = fs.readFileSync(`${site.output}/issues/${issue.toLowerCase().replace(/[^\w.]/g, "-")}.html`, "utf8");
      assert.ok(page.includes(`"../${url}`), `${issue} does not link to ${url}`);
    }
  }
  const page = await open(browser, t, (await host(site.output)).url);
  assert.ok((await compareEngines(site, page, inventQueries(releases, 32))) > 16);

  site.write("config.toml", "group_issues = true");
  await site.build();
  assert.deepEqual(brokenLinks(site.output), []);
  assert.ok(filesIn(site.output).length < 20000);
});
