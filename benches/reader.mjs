// What a reader waits for, in Chromium with a cold cache: search, beside Pagefind's, compare, and a long page.

import fs from "node:fs";
import { launch } from "../tests/support/browser.js";
import { host } from "../tests/support/host.js";
import { binary, temporaryFolder } from "../tests/support/site.js";
import { median, run, size, table } from "./measure.mjs";
import { drawNames } from "./names.mjs";
import { drawQueries } from "./queries.mjs";

const DONE = "[data-search-state=done], [data-compare-state=done]";

/** Gives `work` a way to open a page with a cold cache, ask it something, and count the bytes that took. */
async function visiting(folder, work) {
  const [browser, server] = await Promise.all([launch(), host(folder, { compresses: true, prefix: "/", policy: "" })]);
  const result = await work(async (path, ask) => {
    const page = await browser.newPage();
    server.bytes = 0;
    await page.goto(server.url + path);
    const visit = { answer: await ask(page), bytes: server.bytes };
    await page.close();
    return visit;
  });
  await browser.close();
  return result;
}

function askRelsite(visit, { text, link, first, name, urls }) {
  return visit(`search/?${new URLSearchParams({ q: text })}`, async (page) => {
    await page.waitForSelector(DONE);
    const links = await page.locator("[data-result] a").evaluateAll((all) => all.map((it) => it.href));
    if (name) return (await page.evaluate(textsFound, text)).some((it) => hasName(it, name, urls));
    if (first) return links[0]?.endsWith(first);
    return link ? links.some((href) => href.endsWith(link)) : links.length === 0;
  });
}

/** Runs in the page, which shows only an excerpt of each result. */
async function textsFound(query) {
  const { ask } = await import(new URL("fresh.js", document.querySelector("script[src$='search.js']").src));
  return (await ask(query, 10, false)).results.map(({ text, page }) => ({ text, page }));
}

/** A result keeps only the start of a long text, and then its page has to do. */
const hasName = ({ text, page }, name, urls) => text.includes(name) || (text.endsWith("…") && urls.includes(page));

function askPagefind(visit, { text, pages, urls: wanted }) {
  return visit("blank.html", async (page) => {
    const urls = await page.evaluate(async (text) => {
      const { results } = await (await import("/pagefind/pagefind.js")).search(text);
      return Promise.all(results.slice(0, 10).map(async (result) => (await result.data()).url));
    }, text);
    if (wanted) return urls.some((url) => wanted.includes(url.slice(1)));
    return pages ? urls.some((url) => pages.includes(url.split("/").at(-2))) : urls.length === 0;
  });
}

/** For each kind of query, how many were answered right and the median transfer. */
function score(folder, ask, kinds) {
  return visiting(folder, async (visit) => {
    const cells = [];
    for (const queries of kinds) {
      const visits = [];
      for (const query of queries) visits.push(await ask(visit, query));
      const right = visits.filter((it) => it.answer).length;
      const bytes = median(visits.map((it) => it.bytes));
      cells.push(bytes ? `${right} of ${visits.length}, ${size(bytes)}` : "the archive has no such query");
    }
    return cells;
  });
}

export async function measureSearch(outputs, tenfold, releases) {
  const queries = drawQueries(releases);
  fs.writeFileSync(`${outputs.peers}/blank.html`, "<!doctype html>");
  const ours = await score(outputs.relsite, askRelsite, Object.values(queries));
  const theirs = await score(outputs.peers, askPagefind, Object.values(queries));
  const rows = Object.keys(queries).map((kind, at) => [kind, ours[at], theirs[at]]);
  if (tenfold) {
    const [cell] = await score(outputs.tenfold, askRelsite, [queries["an issue key"]]);
    rows.push(["an issue key, at ten times the size", cell, ""]);
  }
  table(["query", "relsite: right, transfer", "Pagefind: right, transfer"], rows);

  const typed = ["fix", ...queries["three words of a title"].slice(0, 5).map((query) => query.text)];
  const { answer } = await visiting(outputs.relsite, (visit) => visit("search/", (it) => it.evaluate(type, typed)));
  timings("keystroke, with shards cached", [
    ["`fix`", answer.slice(0, 3)],
    ["five titles", answer.slice(3)],
  ]);
}

/** Code names, as engineers paste them. Pagefind gets relsite's release pages, since Hugo reads few changelogs. */
export async function measureNames(site) {
  const folder = `${temporaryFolder("/dev/shm")}/site`;
  run([binary, "build", "--root", site.root, "--output", folder]);
  run(["pagefind", "--site", folder, "--glob", "releases/*/*/index.html", "--root-selector", "main"]);
  fs.writeFileSync(`${folder}/blank.html`, "<!doctype html>");
  const queries = drawNames(await site.releases());
  const ours = await score(folder, askRelsite, Object.values(queries));
  const theirs = await score(folder, askPagefind, Object.values(queries));
  const rows = Object.keys(queries).map((kind, at) => [kind, ours[at], theirs[at]]);
  table(["pasted code", "relsite: right, transfer", "Pagefind: right, transfer"], rows);
}

/** Runs in the page. Types each text twice, and times each keystroke of the second time until it is shown. */
async function type(texts) {
  const [input, container] = [document.querySelector("[name=q]"), document.querySelector("#answer")];
  const press = async (text) => {
    const start = performance.now();
    await new Promise((resolve) => {
      const isDone = () => container.dataset.searchState === "done" && resolve(observer.disconnect());
      const observer = new MutationObserver(isDone);
      observer.observe(container, { attributes: true });
      input.value = text;
      input.dispatchEvent(new Event("input"));
    });
    const time = performance.now() - start;
    await new Promise(requestAnimationFrame);
    return time;
  };
  const prefixes = texts.flatMap((text) => Array.from(text, (_, at) => text.slice(0, at + 1)));
  const times = [];
  for (const prefix of [...prefixes, ...prefixes]) times.push(await press(prefix));
  return times.slice(prefixes.length);
}

/** Within a stream from its third patch to its twentieth, and from there to the same place two streams on. */
export async function measureComparison(folder, releases) {
  const late = releases.filter(({ version }) => version.endsWith(".20")).slice(-7);
  if (late.length < 3) return console.log("No three streams have a twentieth patch, so compare is not measured.");
  const { project, version, stream } = late.find((it) => it.stream === "4.15") ?? late[0];
  const further = late[late.findIndex((it) => it.stream === stream) + 2].version;
  const rows = await visiting(folder, async (visit) => {
    const compare = async (from, to) => {
      const { answer, bytes } = await visit(`compare/?${new URLSearchParams({ project, from, to })}`, async (page) => {
        const time = await page.waitForFunction((done) => document.querySelector(done) && performance.now(), DONE);
        return time.jsonValue();
      });
      return [`${from} to ${to}`, size(bytes), `${Math.round(answer)} ms`];
    };
    return [await compare(`${stream}.3`, version), await compare(version, further)];
  });
  table(["compare", "transfer", "time to the answer"], rows);
}

/** The release with the most changes: the time from a step of scrolling, or a keystroke in its filter, to its frame. */
export async function measureLongPage(folder, releases) {
  const { url, changes } = releases.toSorted((a, b) => b.changes.length - a.changes.length)[0];
  const { answer } = await visiting(folder, (visit) => visit(url, (page) => page.evaluate(browse)));
  timings(`a release of ${changes.length.toLocaleString("en")} changes`, Object.entries(answer));
}

/** Runs in the page. */
async function browse() {
  const untilPainted = async (act) => {
    const start = performance.now();
    act();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
  };
  const input = document.querySelector("[data-filter]") ?? document.createElement("input");
  const press = (value) => Object.assign(input, { value }).dispatchEvent(new Event("input"));
  const [scrolling, filtering] = [[], []];
  await untilPainted(() => {});
  for (const text of ["f", "fi", "fix", "fix n", "fix no", "fix", "f", ""])
    filtering.push(await untilPainted(() => press(text)));
  for (let step = 0; step < 30; step++) scrolling.push(await untilPainted(() => scrollBy(0, 400)));
  return { scrolling, filtering };
}

/** @type {(title: string, rows: [string, number[]][]) => void} */
function timings(title, rows) {
  const milliseconds = (value) => `${Math.round(value)} ms`;
  const row = ([name, times]) => [name, milliseconds(median(times)), milliseconds(Math.max(...times))];
  table([title, "median", "slowest"], rows.map(row));
}
