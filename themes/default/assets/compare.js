// The compare page. Its address holds its whole state: `project`, `from`, `to`, `component`, `category` and `text`.

import { copy, element, failure, fill, find, link, offerToCopy, root } from "./dom.js";
import { byCodePoint, fetchJson, remembering } from "./files.js";
import { loadLineage } from "./lineage.js";
import { keepPlace } from "./place.js";
import { asElements } from "./report.js";
import { counts, inWords, remarks, routeInWords } from "./summary.js";
import { markPast } from "./support.js";
import { compareWithUpstreams } from "./upstreams.js";
import { findRelease, severalBuilds } from "./versions.js";

/** @import { Report } from "./summary.js" */

const form = find("#choice", HTMLFormElement);
const container = find("#answer", HTMLElement);
const text = find("[name=text]", HTMLInputElement, form);
const [project, from, to, component, category] = ["project", "from", "to", "component", "category"].map((name) => {
  return find(`[name=${name}]`, HTMLSelectElement, form);
});
const status = find("#status", HTMLElement);
const markdown = find("#markdown", HTMLButtonElement);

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
let shownQuery = "";
let turn = 0;

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} values An empty one stands for all.
 * @param {string} chosen
 */
function offer(select, values, chosen) {
  const isSame =
    select.length === values.length && values.every((value, at) => select[at].getAttribute("value") === value);
  if (!isSame)
    fill(
      select,
      values.map((value) => new Option(value || "All", value)),
    );
  select.value = chosen;
}

/**
 * Sets the form from the address. The result is a report, or else what is wrong with the address.
 * @param {URLSearchParams} state
 * @param {() => boolean} isCurrent
 * @returns {Promise<Report | string>}
 */
async function work(state, isCurrent) {
  const name = state.get("project")?.toLowerCase();
  const option = [...project.options].find((it) => !name || [it.value, it.dataset.name?.toLowerCase()].includes(name));
  if (!option) return name ? `This archive has no project ${name}.` : "This archive has no releases.";
  const { load, lineageOf } = files;
  const lineage = await lineageOf(option.value);
  const { releases } = lineage;
  const [typedFrom, typedTo] = [state.get("from"), state.get("to")];
  const target = typedTo ? findRelease(lineage, typedTo) : (findRelease(lineage, "latest") ?? releases.at(-1));
  const start = typedFrom ? findRelease(lineage, typedFrom) : (target?.parent ?? target);
  if (!isCurrent()) return "";
  const versions = releases.map((it) => it.version).reverse();
  option.selected = true;
  offer(from, versions, start?.version ?? "");
  offer(to, versions, target?.version ?? "");
  if (!start || !target) {
    const typed = (target ? typedFrom : typedTo) ?? "";
    return severalBuilds(lineage, typed) ?? `Version ${typed} was not found in this archive.`;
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
  /** @param {string[]} names */
  const choices = (names) => [...new Set(["", ...names])].sort(byCodePoint);
  offer(component, choices([filter.component, ...changes.flatMap((it) => it.components)]), filter.component);
  offer(category, choices([filter.category, ...changes.map((it) => it.filedUnder.name)]), filter.category);
  const direction = target.place - start.place;
  return { ...kept, title: option.text, from: start.version, to: target.version, direction };
}

async function show(passesCache = false) {
  if (passesCache || Date.now() - files.since > FRESH_MS) files = newFiles(passesCache ? "reload" : "no-cache");
  const ours = ++turn;
  shownQuery = location.search;
  const state = new URLSearchParams(shownQuery);
  text.value = state.get("text") ?? "";
  draw("loading", undefined, [element("p", {}, "Loading…")]);
  const outcome = await work(state, () => ours === turn).catch(() => undefined);
  if (ours !== turn) return;
  /** @param {string} sentence */
  const notice = (sentence) => element("p", { class: "notice" }, sentence);
  if (outcome === undefined) {
    draw("error", undefined, [failure("The releases could not be loaded.", () => show(true))]);
  } else if (typeof outcome === "string") {
    draw("done", undefined, [notice(outcome)]);
  } else {
    const { from, to, say } = outcome;
    const summary = element("p", { class: "summary" }, `${say("Move", from, to)}: ${inWords(counts(outcome), say)}`);
    const notices = remarks(outcome).map(notice);
    const [support, ends] = outcome.support ?? [];
    if (ends) notices.find((it) => it.textContent === support)?.setAttribute("data-ends", ends);
    const better = (outcome.withoutLoss ?? outcome.withLeastLoss)?.version;
    if (better && better !== to) {
      const move = new URLSearchParams({ project: project.value, from, to: better });
      notices[0].append(" ", link(`compare/?${move}`, `Compare with ${better}`));
    }
    const route = routeInWords(outcome).map((sentence) => element("p", { class: "summary route" }, sentence));
    draw("done", outcome, [...route, summary, ...notices]);
    markPast(status);
  }
}

/** @type {(state: string, report: Report | undefined, lines: HTMLElement[]) => void} */
function draw(state, report, lines) {
  shown = report;
  markdown.disabled = !report;
  fill(find("#report", HTMLElement), report ? asElements(report) : []);
  fill(status, [...lines, sectionLinks()]);
  container.dataset.compareState = state;
}

/** What is lost may stand below a long list of actions. */
function sectionLinks() {
  const sections = [...container.querySelectorAll("section[id]")];
  const links = sections.map(({ id, firstChild }) => element("a", { href: `#${id}` }, firstChild?.textContent));
  return links.length > 1 && element("nav", { class: "meta", "aria-label": "Parts of the report" }, ...links);
}

/** Where the browser gives no clipboard, the text is offered for the reader to copy. */
async function copyReport() {
  const report = shown;
  if (!report) return;
  const text = (await import("./markdown.js")).asMarkdown(report);
  if ((await copy(markdown, text)) || report !== shown) return;
  offerToCopy(status, "The browser refused to copy. Copy the report from here:", text, 8);
}

/** @param {EventTarget | null} changed */
function go(changed) {
  const kept = changed === project ? [project] : [project, from, to, component, category, text];
  const state = new URLSearchParams(kept.filter((it) => it.value).map((it) => [it.name, it.value]));
  history[changed === text ? "replaceState" : "pushState"](null, "", `?${state}`);
  show();
}

form.addEventListener("input", (event) => go(event.target));
form.addEventListener("submit", (event) => event.preventDefault());
find("#swap", HTMLElement).addEventListener("click", () => {
  [from.value, to.value] = [to.value, from.value];
  go(null);
});
markdown.addEventListener("click", copyReport);
// A link to a part of the report changes only the fragment.
addEventListener("popstate", () => location.search !== shownQuery && show());
show().then(place.isReturning ? place.restore : undefined);
