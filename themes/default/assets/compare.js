// The compare page. Its URL holds its whole state: `project`, `from`, `to`, `component`, `category` and `text`.

import {
  category,
  choice,
  component,
  filters,
  from,
  markdown,
  offer,
  project,
  swap,
  text,
  to,
  versions,
} from "./compare-controls.js";
import {
  copy,
  element,
  failure,
  fill,
  find,
  hasVersions,
  link,
  offerToCopy,
  queryWith,
  root,
  versionInUrl,
} from "./dom.js";
import { byCodePoint, fetchJson, remembering } from "./files.js";
import { loadLineage } from "./lineage.js";
import { keepPlace } from "./place.js";
import { asElements } from "./report.js";
import { betterTargetInWords, counted, counts, headlineOf, notes, routeInWords } from "./summary.js";
import { markPast } from "./support.js";
import { compareWithUpstreams } from "./upstreams.js";
import { findRelease, severalBuilds } from "./versions.js";
import { say } from "./words.js";

/** @import { Lineage } from "./lineage.js" */
/** @import { Report } from "./summary.js" */

const container = find("#answer", HTMLElement);
const status = find("#status", HTMLElement);

/** What was fetched is used for this long, and then checked against what is published. */
const FRESH_MS = 30_000;

/** @param {RequestCache} cache */
const newFiles = (cache) => ({
  since: Date.now(),
  lineageOf: remembering((slug) => loadLineage(root, slug, cache)),
  load: remembering((path) => fetchJson(new URL(path, root), cache)),
});
let files = newFiles("no-cache");
const place = keepPlace("[data-change], [data-action]");

/** @type {Report | undefined} */
let shown;
let shownState = "";
/** @type {Lineage | undefined} */
let suggested;
let turn = 0;

/** The page's state, without the reader's versions. */
function stateInUrl() {
  const state = new URLSearchParams(location.search);
  state.delete("my");
  return state;
}

/**
 * Sets the form from the URL. The result is a report, or else what is wrong with the URL.
 * @param {URLSearchParams} state
 * @param {() => boolean} isCurrent
 * @returns {Promise<Report | string>}
 */
async function work(state, isCurrent) {
  const mine = hasVersions() ? (await import("./mine.js")).mine() : undefined;
  const name = state.get("project")?.toLowerCase();
  const named = [...project.options].filter((it) => !name || [it.value, it.dataset.name?.toLowerCase()].includes(name));
  // A link that names versions but no project means the first project, whoever opens it.
  const option = named.find((it) => !state.has("from") && !state.has("to") && mine?.has(it.value)) ?? named[0];
  if (!option) return name ? say("compare.no_project", { name }) : say("compare.no_releases");
  const { load, lineageOf } = files;
  const lineage = await lineageOf(option.value);
  const [typedFrom, typedTo] = ["from", "to"].map((name) => versionInUrl(state.get(name) ?? ""));
  const target = typedTo ? findRelease(lineage, typedTo) : (findRelease(lineage, "latest") ?? lineage.releases.at(-1));
  const own = mine?.get(option.value)?.version;
  const wanted = typedFrom || (own !== target?.version && own);
  const start = wanted ? findRelease(lineage, wanted) : (target?.parent ?? target);
  if (!isCurrent()) return "";
  option.selected = true;
  if (suggested !== lineage)
    fill(
      versions,
      lineage.releases.toReversed().map((it) => new Option("", it.version)),
    );
  suggested = lineage;
  [from.value, to.value] = [start?.version ?? (wanted || ""), target?.version ?? typedTo];
  if (!start || !target) {
    const version = target ? from.value : to.value;
    return severalBuilds(lineage, version) ?? say("mine.not_found", { version });
  }

  const whole = await compareWithUpstreams(option.value, start, target, { load, lineageOf });
  const filter = {
    component: state.get("component") ?? "",
    category: state.get("category") ?? "",
    text: state.get("text") ?? "",
  };
  // Most reports have no filter, so its code is loaded when one has.
  const kept = Object.values(filter).some(Boolean) ? (await import("./narrowing.js")).narrowed(whole, filter) : whole;
  if (!isCurrent()) return "";
  const changes = [...whole.added, ...whole.missing, ...whole.reverted, ...whole.unconfirmed];
  const components = [...new Set(changes.flatMap((it) => it.components))].sort(byCodePoint);
  const categories = changes.map((it) => it.filedUnder).sort((a, b) => a.rank - b.rank);
  offer(component, new Map(components.map((name) => [name, name])), filter.component);
  offer(category, new Map(categories.map((it) => [it.name, it.label])), filter.category);
  const direction = target.place - start.place;
  const headline = headlineOf(whole, direction);
  return { ...kept, title: option.text, from: start.version, to: target.version, direction, headline };
}

async function show(passesCache = false) {
  if (passesCache || Date.now() - files.since > FRESH_MS) files = newFiles(passesCache ? "reload" : "no-cache");
  const ours = ++turn;
  const state = stateInUrl();
  shownState = String(state);
  text.value = state.get("text") ?? "";
  draw("loading", undefined, [element("p", {}, say("common.loading"))]);
  const outcome = await work(state, () => ours === turn).catch(() => undefined);
  if (ours !== turn) return;
  if (outcome === undefined) draw("error", undefined, [failure(say("compare.failed"), () => show(true))]);
  else if (typeof outcome === "string") draw("done", undefined, [element("p", { class: "notice" }, outcome)]);
  else draw("done", outcome, opening(outcome));
  markPast(status);
}

/**
 * The answer, the route, a tile for each count, and the notes.
 * @param {Report} report
 */
function opening(report) {
  const [tone, headline] = report.headline;
  const better = (report.withoutLoss ?? report.withLeastLoss)?.version;
  const move = new URLSearchParams({ project: project.value, from: report.from, to: better ?? "" });
  const onward = better && link(`compare/?${move}`, say("compare.with_better", { version: better }), "onward");
  const instead = betterTargetInWords(report).map((sentence) => element("small", {}, " ", sentence, " ", onward));
  const tiles = counted(counts(report)).map(({ id, words }) => {
    const [before, number, after] = words.split(/(\d(?:\D?\d)*)(.*)/s);
    return element("a", { href: `#${id}`, "data-count": id }, before, element("b", {}, number), after);
  });
  const [support, ends] = report.support ?? [];
  const items = notes(report).map((it) => element("li", it === support && ends ? { "data-ends": ends } : {}, it));
  return [
    element("p", { class: `verdict ${tone}` }, headline, ...instead),
    ...routeInWords(report).map((sentence) => element("p", { class: "route" }, sentence)),
    tiles.length > 0 && element("nav", { class: "tiles", "aria-label": say("compare.sections") }, ...tiles),
    items.length > 0 && element("ul", { class: "notes" }, ...items),
  ];
}

/** @type {(state: string, report: Report | undefined, lines: import("./dom.js").Child[]) => void} */
function draw(state, report, lines) {
  shown = report;
  markdown.disabled = !report;
  fill(find("#report", HTMLElement), report ? asElements(report) : []);
  fill(status, lines);
  container.dataset.compareState = state;
}

/** Where the browser gives no clipboard, the text is offered for the reader to copy. */
async function copyReport() {
  const report = shown;
  if (!report) return;
  const text = (await import("./markdown.js")).asMarkdown(report);
  if ((await copy(markdown, text)) || report !== shown) return;
  offerToCopy(status, text, 8);
}

/** @param {EventTarget | null} changed */
function go(changed) {
  const kept = changed === project ? [project] : [project, from, to, component, category, text];
  const state = kept.filter((it) => it.value).map((it) => [it.name, it.value]);
  if (String(new URLSearchParams(state)) === shownState) return;
  history[changed === text ? "replaceState" : "pushState"](null, "", queryWith(state));
  show();
}

choice.addEventListener("change", (event) => go(event.target));
filters.addEventListener("input", (event) => go(event.target));
choice.addEventListener("submit", () => go(null));
for (const form of [choice, filters]) form.addEventListener("submit", (event) => event.preventDefault());
swap.addEventListener("click", () => {
  [from.value, to.value] = [to.value, from.value];
  go(null);
});
markdown.addEventListener("click", copyReport);
// A link to a part of the report changes only the fragment.
addEventListener("popstate", () => String(stateInUrl()) !== shownState && show());
addEventListener(
  "relsite-versions",
  () => container.dataset.compareState === "done" && !stateInUrl().has("from") && show(),
);
// The section that a shared link names is not there yet when the browser looks for it.
show().then(
  place.isReturning ? place.restore : () => document.getElementById(location.hash.slice(1))?.scrollIntoView(),
);
