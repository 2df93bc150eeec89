// No attachment runs script on the site's origin, also where the host sends no content security policy.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());

const RUN = "localStorage.setItem('ran', location.pathname)";
const SVG = 'xmlns="http://www.w3.org/2000/svg" width="40" height="20"';
const XHTML = `<script xmlns="http://www.w3.org/1999/xhtml">${RUN}</script>`;
const files = {
  "script.svg": `<svg ${SVG}><script>${RUN}</script><rect width="40" height="20"/></svg>`,
  "handler.svg": `<svg ${SVG} onload="${RUN}"><rect width="40" height="20"/></svg>`,
  "foreign.svg": `<svg ${SVG}><foreignObject>${XHTML}</foreignObject></svg>`,
  "report.html": `<script>${RUN}</script>`,
  "results.xml": `<results>${XHTML}</results>`,
};
const names = Object.keys(files);
const site = new Site({
  "content/1.0.0.md": `${names.map((name) => `- [${name}](${name})`).join("\n")}\n\n![Flow](script.svg)`,
  ...Object.fromEntries(names.map((name) => [`content/${name}`, files[name]])),
});
const { url } = await host((await site.build()).output, { policy: "" });

test("each file runs its script as it is, and none does as an attachment", async (t) => {
  const page = await open(browser, t, `${url}releases/main/1.0.0/`);
  const addresses = await page.locator("a[href*='files/']").evaluateAll((links) => links.map((it) => it.href));
  assert.equal(addresses.length, names.length);
  const hasRun = async (address) => {
    assert.ok((await page.goto(address)).ok());
    return page.evaluate(() => localStorage.getItem("ran") === location.pathname);
  };
  for (const address of addresses) assert.equal(await hasRun(address), false, address);
  for (const name of names) {
    fs.writeFileSync(`${site.output}/${name}`, files[name]);
    assert.equal(await hasRun(url + name), true, name);
  }
});

test("a cleaned image still shows", async (t) => {
  const page = await open(browser, t, `${url}releases/main/1.0.0/`);
  const width = await page.getByAltText("Flow").evaluate((image) => image.decode().then(() => image.naturalWidth));
  assert.equal(width, 40);
});
