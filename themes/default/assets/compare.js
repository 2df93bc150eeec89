// The compare page. Its address holds its whole state: `project`, `from`, `to`, `component` and `text`.

import { compare } from "./comparison.js";
import { copy, count, element, failure, fill, find, root } from "./dom.js";
import { byCodePoint, fetchJson, remembering } from "./files.js";
import { findRelease, loadReleases } from "./lineage.js";
import { asElements, asMarkdown, remarks } from "./report.js";
import { fold } from "./tokens.js";

/** @import { Change } from "./comparison.js" */
/** @import { Report } from "./report.js" */

const form = find("#choice", HTMLFormElement);
const container = find("#answer", HTMLElement);
const text = find("[name=text]", HTMLInputElement, form);
const [project, from, to, component] = ["project", "from", "to", "component"].map((name) => {
  return find(`[name=${name}]`, HTMLSelectElement, form);
});

const releasesOf = remembering((slug) => loadReleases(root, slug));
const load = remembering((path) => fetchJson(new URL(path, root), "no-cache"));

/** @type {Report | undefined} */
let shown;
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
  const releases = await releasesOf(option.value);
  const [typedFrom, typedTo] = [state.get("from"), state.get("to")];
  const target = typedTo ? findRelease(releases, typedTo) : (findRelease(releases, "latest") ?? releases.at(-1));
  const start = typedFrom ? findRelease(releases, typedFrom) : (target?.parent ?? target);
  if (!isCurrent()) return "";
  const versions = releases.map((it) => it.version).reverse();
  option.selected = true;
  offer(from, versions, start?.version ?? "");
  offer(to, versions, target?.version ?? "");
  if (!start || !target) return `Version ${target ? typedFrom : typedTo} was not found in this archive.`;

  const whole = await compare(option.value, start, target, load);
  if (!isCurrent()) return "";
  const chosen = state.get("component") ?? "";
  const names = [...whole.added, ...whole.missing, ...whole.reverted].flatMap((it) => it.components);
  offer(component, [...new Set(["", chosen, ...names])].sort(byCodePoint), chosen);
  const words = fold(state.get("text") ?? "")
    .split(/\s+/)
    .filter(Boolean);
  /** @param {Change} it */
  const searched = (it) =>
    fold([it.text, it.category, it.pullRequest?.[0], ...it.components, ...it.issues.map(([key]) => key)].join(" "));
  /** @param {Change} it */
  const isWanted = (it) =>
    (!chosen || it.components.includes(chosen)) && words.every((word) => searched(it).includes(word));
  const [added, missing, reverted] = [whole.added, whole.missing, whole.reverted].map((list) => list.filter(isWanted));
  const direction = releases.indexOf(target) - releases.indexOf(start);
  return { ...whole, added, missing, reverted, title: option.text, from: start.version, to: target.version, direction };
}

async function show() {
  const ours = ++turn;
  const state = new URLSearchParams(location.search);
  text.value = state.get("text") ?? "";
  container.dataset.compareState = "loading";
  const outcome = await work(state, () => ours === turn).catch(() => undefined);
  if (ours !== turn) return;
  shown = typeof outcome === "object" ? outcome : undefined;
  const notices = shown ? remarks(shown) : [outcome].filter((it) => typeof it === "string");
  fill(find("#status", HTMLElement), [
    outcome === undefined && failure("The releases could not be loaded.", show),
    ...notices.map((notice) => element("p", { class: "notice" }, notice)),
    shown &&
      element(
        "p",
        {},
        `${shown.from} to ${shown.to}: ${count(shown.added.length, "change")} added, ${shown.missing.length} missing`,
      ),
  ]);
  fill(find("#report", HTMLElement), shown ? asElements(shown) : []);
  container.dataset.compareState = outcome === undefined ? "error" : "done";
}

/** @param {EventTarget | null} changed */
function go(changed) {
  const kept = changed === project ? [project] : [project, from, to, component, text];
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
const markdown = find("#markdown", HTMLElement);
markdown.addEventListener("click", () => shown && copy(markdown, asMarkdown(shown)));
addEventListener("popstate", show);
show();
