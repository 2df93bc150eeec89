// The filters of the security page. Its URL holds their state: `project`, `stream`, `severity` and `text`.

import { element, failure, fill, find, queryWith, root } from "./dom.js";
import { remembering } from "./files.js";
import { fold } from "./tokens.js";
import { say, thousands } from "./words.js";

const form = find("#narrow", HTMLFormElement);
const [project, stream, severity] = ["project", "stream", "severity"].map((name) => {
  return find(`[name=${name}]`, HTMLSelectElement, form);
});
const text = find("[name=text]", HTMLInputElement, form);
const fields = [project, stream, severity, text];
const list = find(".advisories", HTMLElement);
const status = find("#status", HTMLElement);
const ownRows = [...list.children];
const pageCount = Number(form.dataset.pages);

const rowsAt = remembering(async (path) => {
  const response = await fetch(new URL(path, root));
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const link of page.links) link.href = new URL(link.getAttribute("href") ?? "", response.url).href;
  return [...page.querySelectorAll(".advisories > li")];
});

/** A filter looks through every page of the list. */
async function allRows() {
  if (pageCount === 1) return ownRows;
  const paths = Array.from({ length: pageCount }, (_, at) => (at === 0 ? "security/" : `security/page/${at + 1}/`));
  return (await Promise.all(paths.map(rowsAt))).flat();
}

/** @param {Element} row */
function isWanted(row) {
  /** @param {Element} tag */
  const isInStream = (tag) =>
    tag.getAttribute("data-stream")?.split(" ").includes(stream.value) &&
    ["", tag.getAttribute("data-project")].includes(project.value);
  const words = fold(text.value).split(/\s+/);
  return (
    (!project.value || row.getAttribute("data-projects")?.split(" ").includes(project.value)) &&
    (!stream.value || [...row.querySelectorAll("[data-stream]")].some(isInStream)) &&
    (!severity.value || row.getAttribute("data-severity") === severity.value) &&
    words.every((word) => fold(row.textContent ?? "").includes(word))
  );
}

/** @param {string} chosen */
function offerStreams(chosen) {
  const projects = project.value ? [...project.selectedOptions] : [...project.options];
  const names = new Set(projects.flatMap((it) => it.dataset.streams?.split(" ") ?? []));
  fill(stream, [new Option(say("common.all"), ""), ...[...names].map((name) => new Option(name))]);
  stream.value = names.has(chosen) ? chosen : "";
}

/** @type {import("./reply.js").Reply[]} Those of the box "Your version". */
let replies = [];

/** Says in each row how the reader's version stands with its advisory. */
function markRows() {
  const byKey = Map.groupBy(
    replies.flatMap((it) => it.byKey ?? []),
    ([key]) => key,
  );
  for (const old of list.querySelectorAll("[data-answer]")) old.remove();
  for (const row of list.children) {
    const own = byKey.get(row.querySelector("a")?.textContent ?? "") ?? [];
    const tags = own.map(([, answer, sentence]) =>
      element("span", { class: `tag ${answer}`, "data-answer": answer }, sentence),
    );
    row.firstElementChild?.append(...tags);
  }
}

async function show() {
  const isFiltered = () => fields.some((field) => field.value);
  const rows = isFiltered() ? await allRows().catch(() => undefined) : ownRows;
  if (!rows) return fill(status, [failure(say("security.failed"), show)]);
  const wanted = isFiltered() ? rows.filter(isWanted) : ownRows;
  fill(list, wanted);
  markRows();
  fill(status, [
    isFiltered() &&
      element("p", { class: "soft" }, say("common.matches", { count: wanted.length, total: thousands(rows.length) })),
  ]);
  document.querySelector(".pager")?.toggleAttribute("hidden", isFiltered());
}

form.addEventListener("input", (event) => {
  if (event.target === project) offerStreams(stream.value);
  const state = fields.filter((it) => it.value).map((it) => [it.name, it.value]);
  history.replaceState(null, "", location.pathname + queryWith(state));
  show();
});
addEventListener("relsite-replies", (event) => {
  replies = /** @type {CustomEvent} */ (event).detail;
  markRows();
});
form.addEventListener("submit", (event) => event.preventDefault());

const state = new URLSearchParams(location.search);
for (const field of fields) field.value = state.get(field.name) ?? "";
offerStreams(state.get("stream") ?? "");
show();
