// Remakes the pictures of the README from the example site.

import { launch } from "./support/browser.js";
import { host } from "./support/host.js";
import { repository, Site } from "./support/site.js";

const { url } = await host((await Site.example().build()).output);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 960, height: 840 } });

await page.goto(`${url}issues/cve-2025-99101.html`);
await page.locator("form[data-project=ferry] input").fill("2.3.1");
await page.keyboard.press("Enter");
await page.waitForSelector("output[data-answer]");
await page.screenshot({ path: `${repository}/docs/issue.png` });

await page.goto(`${url}compare/?project=ferry&from=2.3.3&to=2.4.0`);
await page.waitForSelector("[data-compare-state=done]");
await page.screenshot({ path: `${repository}/docs/upgrade.png` });
await browser.close();
