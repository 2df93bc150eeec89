// The audit page. A link holds `project`, `version` and `keys` in its fragment, which a browser sends to no host, and
// only where the reader asks for that link.

import { Answers } from "./answers.js";
import { asCsv, asMarkdown } from "./audit-export.js";
import { audit } from "./audit-report.js";
import { copy, element, failure, fill, find, link, offerToCopy, root, versionInUrl } from "./dom.js";
import { loadLineage } from "./lineage.js";
import { mine } from "./mine.js";
import { keysIn } from "./pasted.js";
import { settingOf } from "./verdicts.js";
import { pointOf, severalBuilds } from "./versions.js";
import { say } from "./words.js";

/** @import { Audit } from "./audit-report.js" */
/** @typedef {Audit & {state: Record<string, string>}} Shown With what a link to it holds. */

const container = find("#audit", HTMLElement);
// A browser may send text to a service that checks its spelling.
const text = element("textarea", { id: "text", rows: "8", spellcheck: "false", autocomplete: "off" });
const project = element("select", { id: "project" });
const version = element("input", { id: "version", list: "versions", required: "", autocomplete: "off" });
const versions = element("datalist", { id: "versions" });
const projectLabel = element("label", { hidden: "" }, say("label.project"), " ", project);
const form = element(
  "form",
  { "aria-label": say("audit.form") },
  element("label", { class: "offer" }, say("audit.text"), text),
  element(
    "div",
    { class: "controls" },
    projectLabel,
    element("label", {}, say("mine.label"), " ", version),
    element("button", { class: "primary" }, say("mine.check")),
  ),
  versions,
);
const status = element("div", { id: "status", role: "status" });
const result = element("div", { id: "result" });
let turn = 0;

/** @returns {Promise<Shown | string>} The audit, or else what is wrong with the form. */
async function work() {
  const answers = await Answers.open();
  const { projects, vocabulary, for_pages } = answers.manifest;
  const chosen = projects.find((it) => it.slug === project.value);
  if (!chosen) return projects.length > 0 ? say("audit.choose_project") : say("compare.no_releases");
  const setting = await settingOf(answers, chosen);
  const typed = version.value.trim();
  const point = pointOf(setting.lineage, typed);
  if (!point) return severalBuilds(setting.lineage, typed) ?? say("mine.not_found", { version: typed });
  const isEmpty = text.value.trim() === "";
  const keys = isEmpty ? undefined : keysIn(text.value, for_pages.reading, vocabulary);
  if (!keys && !isEmpty) return say("audit.no_key");
  const state = { project: chosen.slug, version: point.version, keys: keys?.map((it) => it.written).join("\n") ?? "" };
  return { ...(await audit(keys, point, setting)), state };
}

async function show() {
  const ours = ++turn;
  draw("loading", [element("p", {}, say("mine.checking"))]);
  const outcome = await work().catch(() => undefined);
  if (ours !== turn) return;
  if (outcome === undefined) return draw("error", [failure(say("mine.failed"), show)]);
  if (typeof outcome === "string") return draw("done", [element("p", { class: "notice" }, outcome)]);
  const [counts, ...advice] = outcome.sentences;
  const lines = advice.map((it, at) => element("p", at === 0 && outcome.target ? { class: "verdict note" } : {}, it));
  draw("done", [element("p", { class: "summary" }, counts), ...lines], outcome);
}

/** @type {(state: string, lines: HTMLElement[], shown?: Shown) => void} */
function draw(state, lines, shown) {
  fill(status, lines);
  fill(result, shown?.rows.length ? [buttons(shown), table(shown)] : []);
  container.dataset.auditState = state;
}

/** @param {Shown} shown */
function table({ headings, rows }) {
  const head = element("tr", {}, ...headings.map((it) => element("th", {}, it)));
  const body = element("tbody", {});
  for (const { cells, answer, advisory, timeline } of rows) {
    const [key, inWords, severity, target, reason] = cells;
    const page = advisory?.url ?? (timeline && `search/?${new URLSearchParams({ q: key })}`);
    const all = [
      element("th", { scope: "row" }, page ? link(page, key) : key),
      element("td", {}, element("span", { class: `tag ${answer}` }, inWords)),
      element("td", {}, severity && element("span", { class: `tag ${advisory?.severity}` }, severity)),
      element("td", target ? { "data-label": headings[3] } : {}, target),
      element(
        "td",
        {},
        advisory?.title && element("p", {}, advisory.title),
        element("span", { class: "soft" }, reason),
      ),
    ];
    body.append(element("tr", { "data-answer": answer }, ...all));
  }
  return element("table", { class: "rows audit" }, element("thead", {}, head), body);
}

/** @param {Shown} shown */
function buttons(shown) {
  const { state, target } = shown;
  /** @type {(label: string, make: () => string) => HTMLElement} */
  const copying = (label, make) => {
    const button = element("button", { type: "button" }, label);
    button.onclick = async () => {
      const made = make();
      if (!(await copy(button, made))) offerToCopy(status, made, 4);
    };
    return button;
  };
  const download = element("button", { type: "button" }, say("audit.download"));
  download.onclick = () => {
    const href = URL.createObjectURL(new Blob([asCsv(shown)], { type: "text/csv" }));
    element("a", { href, download: `audit-${state.project}-${state.version}.csv` }).click();
  };
  const move = new URLSearchParams({ project: state.project, from: state.version, to: target ?? "" });
  return element(
    "p",
    { class: "filter" },
    copying(say("audit.copy_table"), () => asMarkdown(shown)),
    copying(say("audit.copy_link"), () => new URL(`audit/#${new URLSearchParams(state)}`, root).href),
    download,
    target && link(`compare/?${move}`, say("audit.compare", { version: target })),
  );
}

async function suggestVersions() {
  const slug = project.value;
  const lineage = slug ? await loadLineage(root, slug).catch(() => undefined) : undefined;
  const newestFirst = lineage?.releases.toReversed() ?? [];
  if (slug === project.value)
    fill(
      versions,
      newestFirst.map((it) => new Option(it.version)),
    );
}

/** Sets the form from the URL. Other pages link here with a query, which has no keys. */
async function restore() {
  const state = new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : location.search);
  if (state.has("keys")) text.value = state.get("keys") ?? "";
  version.value = versionInUrl(state.get("version") ?? version.value);
  const answers = await Answers.open().catch(() => undefined);
  if (!answers) return draw("error", [failure(say("mine.failed"), restore)]);
  const { projects } = answers.manifest;
  fill(
    project,
    projects.map((it) => new Option(it.title, it.slug)),
  );
  project.value = state.get("project") ?? projects.find((it) => mine().has(it.slug))?.slug ?? project.value;
  version.value ||= mine().get(project.value)?.version ?? "";
  projectLabel.hidden = projects.length < 2 && project.value !== "";
  suggestVersions();
  if (version.value) show();
  else draw("idle", []);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  show();
});
project.addEventListener("change", suggestVersions);
addEventListener("hashchange", () => location.hash.includes("=") && restore());
fill(container, [form, status, result]);
container.dataset.auditState = "loading";
restore();
