// The search page. Its address holds its whole state: `q`, the query with its filters, and `n`, how many results.

import { count, element, failure, fill, find, link, root } from "./dom.js";
import { search } from "./engine.js";
import { PIECE } from "./query.js";
import { result } from "./result.js";
import { Shards } from "./shards.js";

/** @import { Answer } from "./engine.js" */

const PAGE = 10;
/** Keystrokes closer than this share one entry in the history. */
const PAUSE_MS = 1500;

const input = find("input[name=q]", HTMLInputElement);
const filters = find("#filters", HTMLFormElement);
const container = find("#answer", HTMLElement);
const status = find("#status", HTMLElement);
const results = find("#results", HTMLElement);
const more = find("#more", HTMLElement);
const controls = [...filters.elements].filter(
  (it) => it instanceof HTMLInputElement || it instanceof HTMLSelectElement,
);

/** @type {Promise<Shards> | undefined} */
let index;
let limit = PAGE;
let turn = 0;
let lastTyped = -Infinity;

/**
 * A failure may mean that the site was published again, so it is tried once more with a fresh manifest.
 * @template Value
 * @param {(shards: Shards) => Promise<Value>} ask
 */
async function withIndex(ask) {
  index ??= Shards.open(root);
  try {
    return await ask(await index);
  } catch {
    index = Shards.open(root);
    return ask(await index);
  }
}

async function show() {
  const ours = ++turn;
  const query = input.value;
  const isEmpty = query.trim() === "";
  find("#help", HTMLElement).hidden = !isEmpty;
  container.dataset.searchState = "loading";
  syncControls();
  /** @type {(state: string, lines: Node[], rows?: Node[], total?: number) => void} */
  const present = (state, lines, rows = [], total = 0) => {
    if (ours !== turn) return;
    fill(status, lines);
    fill(results, rows);
    more.hidden = rows.length >= total;
    container.dataset.searchState = state;
  };
  if (isEmpty) return present("idle", []);
  try {
    const answer = await withIndex((shards) => search(shards, query, limit));
    const rows = answer.results.map((row) => result(row, answer.stems, filters.project !== undefined));
    present("done", describe(answer, query), rows, answer.total);
  } catch {
    present("error", [failure("The search index could not be loaded.", show)]);
  }
}

/**
 * @param {Answer} answer
 * @param {string} query
 */
function describe({ total, absent, corrections, suggestions }, query) {
  const lines = [
    ...corrections.map((it) => `Searched for ${it.searched.join(" or ")} instead of ${it.typed}.`),
    ...absent.map((key) => `${key} was not found in this archive.`),
  ];
  if (total > 0) lines.push(count(total, "result"));
  else if (absent.length === 0) lines.push(`No results: “${query.trim()}” was not found in this archive.`);
  const offers = suggestions.flatMap((row) => [" ", link(row.url, row.name, "tag version")]);
  const paragraphs = lines.map((line) => element("p", {}, line));
  return offers.length > 0 ? [...paragraphs, element("p", {}, "Longer keys:", ...offers)] : paragraphs;
}

/**
 * Puts the state in the address, and shows its answer.
 * @param {boolean} isNewStep Whether Back should return to the state before.
 */
function go(isNewStep, shown = PAGE) {
  limit = shown;
  const url = new URL(location.pathname, location.href);
  if (input.value) url.searchParams.set("q", input.value);
  if (limit > PAGE) url.searchParams.set("n", String(limit));
  if (url.href !== location.href) history[isNewStep ? "pushState" : "replaceState"](null, "", url);
  return show();
}

function restore() {
  const state = new URLSearchParams(location.search);
  input.value = state.get("q") ?? "";
  limit = Math.max(PAGE, Number.parseInt(state.get("n") ?? "", 10) || 0);
  lastTyped = -Infinity;
  show();
}

function syncControls() {
  const pieces = [...input.value.matchAll(PIECE)];
  for (const control of controls) {
    const piece = pieces.find(([, name]) => name?.toLowerCase() === control.name);
    const value = (piece?.[2] ?? piece?.[3] ?? "").toLowerCase();
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = value === control.value;
    else control.value = value;
  }
}

filters.addEventListener("change", ({ target }) => {
  const { name } = /** @type {HTMLInputElement} */ (target);
  const value = String(new FormData(filters).get(name) ?? "")
    .replaceAll('"', "")
    .trim();
  const rest = input.value.replace(PIECE, (piece, filter) => (filter?.toLowerCase() === name ? "" : piece));
  input.value = `${value && `${name}:${/\s/.test(value) ? `"${value}"` : value}`} ${rest.trim()}`.trim();
  go(true);
});

filters.addEventListener("focusin", async () => {
  /** @type {Record<string, string[]>} */
  const facets = await withIndex((shards) => shards.file(shards.manifest.facets));
  for (const [name, values] of Object.entries(facets)) {
    const list = find(`#${name}s`, HTMLElement);
    if (!list.hasChildNodes())
      fill(
        list,
        values.map((value) => new Option(value)),
      );
  }
});

input.addEventListener("input", (event) => {
  go(event.timeStamp - lastTyped > PAUSE_MS);
  lastTyped = event.timeStamp;
});

input.form?.addEventListener("submit", (event) => {
  event.preventDefault();
  lastTyped = -Infinity;
  go(true);
});

const stops = () => [input, .../** @type {NodeListOf<HTMLElement>} */ (results.querySelectorAll(".hit"))];

more.addEventListener("click", async () => {
  const firstNew = limit + 1;
  await go(false, limit + 2 * PAGE);
  stops()[firstNew]?.focus();
});

addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const at = stops().findIndex((stop) => (stop.closest("li") ?? stop).contains(document.activeElement));
  if (!step || at < 0 || event.isComposing) return;
  event.preventDefault();
  (stops()[at + step] ?? (step > 0 ? more : input)).focus();
});

addEventListener("popstate", restore);
input.autocomplete = "off";
input.focus({ preventScroll: true });
restore();
