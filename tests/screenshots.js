// Remakes the pictures of the README from the example site. Each has two pages side by side.

import { launch } from "./support/browser.js";
import { host } from "./support/host.js";
import { repository, Site } from "./support/site.js";

const { url } = await host((await Site.example().build()).output);
const browser = await launch();
const HEIGHT = 640;

async function shot([path, width, colorScheme]) {
  const page = await browser.newPage({ viewport: { width, height: HEIGHT }, colorScheme });
  await page.goto(url + path);
  await page.waitForLoadState("networkidle");
  const bytes = await page.screenshot();
  return `<img src="data:image/png;base64,${bytes.toString("base64")}" style="border: 1px solid #ccd; border-radius: 10px">`;
}

async function picture(name, ...pages) {
  const images = await Promise.all(pages.map(shot));
  const page = await browser.newPage();
  await page.setContent(`<div style="display: flex; gap: 16px; width: max-content">${images.join("")}</div>`);
  await page.locator("div").screenshot({ path: `${repository}/docs/${name}`, omitBackground: true });
}

await picture("site.png", ["./", 960, "light"], ["issues/cve-2025-99101.html?my=ferry@2.3.1", 860, "light"]);
await picture(
  "upgrade.png",
  ["releases/tidewatch/1.2.0/", 960, "dark"],
  ["compare/?project=ferry&from=2.3.3&to=2.4.0", 860, "light"],
);
await browser.close();
