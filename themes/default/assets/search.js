// The search page. Its URL holds its whole state: `q`, the query with its filters, and `n`, how many results.

import { element, failure, fill, find, hasVersions, link, queryWith } from "./dom.js";
import { ask } from "./fresh.js";
import { PIECE } from "./query.js";
import { MAX_LISTED, result } from "./result.js";
import { say } from "./words.js";

/** @import { Answer } from "./engine.js" */

const PAGE = 10;
/** Keystrokes closer than this share one entry in the history. */
const PAUSE_MS = 1500;
/** A quicker answer takes the place of the last one with no flash between them. */
const LOADING_MS = 150;
/** A request for a file gives up sooner. One for a script cannot. */
const GIVE_UP_MS = 25_000;

const input = find("input[name=q]", HTMLInputElement);
const filters = find("#filters", HTMLFormElement);
const container = find("#answer", HTMLElement);
const status = find("#status", HTMLElement);
const results = find("#results", HTMLElement);
const more = find("#more", HTMLElement);

const siteTitle = document.title;
const hasProjects = filters.project !== undefined;

let limit = PAGE;
let turn = 0;
let lastTyped = -Infinity;
let shownQuery = "";
/** @type {Promise<typeof import("./filter-controls.js")> | undefined} */
let controls;
/** @type {ReturnType<typeof import("./place.js").keepPlace> | undefined} */
let place;

/** A reader who has neither scrolled nor entered the results has no place to keep. */
async function keepingPlace() {
  const { keepPlace } = await import("./place.js");
  place ??= keepPlace("[data-result]", ".hit");
  return place;
}

async function show(passesCache = false) {
  const ours = ++turn;
  const query = input.value;
  const isEmpty = query.trim() === "";
  document.title = isEmpty ? siteTitle : `${query.trim()} · ${siteTitle}`;
  find("#help", HTMLElement).hidden = !isEmpty;
  container.dataset.searchState = "loading";
  const syncing = (controls || query.includes(":")) && filterControls().then((it) => it.sync(filters, input.value));
  /** @type {(state: string, lines: Node[], rows?: Node[], total?: number) => void} */
  const present = (state, lines, rows = [], total = 0) => {
    if (ours !== turn) return;
    fill(status, lines);
    fill(results, rows);
    more.hidden = rows.length >= total;
    container.dataset.searchState = state;
    shownQuery = state === "done" ? query : "";
  };
  if (isEmpty) return present("idle", []);
  const lacksScript = () => present("error", [failure(say("search.script_failed"), () => location.reload())]);
  const timers = [
    setTimeout(
      () => query !== shownQuery && present("loading", [element("p", {}, say("search.searching"))]),
      LOADING_MS,
    ),
    setTimeout(lacksScript, GIVE_UP_MS),
  ];
  try {
    const [answer] = await Promise.all([ask(query, limit, passesCache), syncing]);
    const rows = answer.results.map((row, at) => result(row, answer.marks[at], hasProjects));
    const replies = answer.replies.length > 0 ? answer.replies.map((await import("./question.js")).replyElement) : [];
    present("done", [...replies, ...describe(answer, query)], rows, answer.total);
    // The results stand without these answers, so they wait for none, and a failure takes none away.
    if (replies.length === 0 && hasVersions())
      import("./of-results.js").then((it) => it.answerResults(answer.results, rows)).catch(() => {});
  } catch (error) {
    // A browser asks for a module once, so only a reload tries again.
    if (/module/i.test(String(error))) lacksScript();
    else present("error", [failure(say("search.failed"), retry)]);
  } finally {
    timers.forEach(clearTimeout);
  }
}

/** The button that was pressed is gone, so the focus goes to the next one, or back to the query. */
async function retry() {
  input.focus();
  await show(true);
  status.querySelector("button")?.focus();
}

/**
 * @param {Answer} answer
 * @param {string} query
 */
function describe(answer, query) {
  const { total, absent, corrections, suggestions, foundBy, leftOut, excluded, unknownFilters, replies } = answer;
  /** @param {string[]} all */
  const any = (all) => {
    const shown = all.toSpliced(MAX_LISTED, Infinity, ...(all[MAX_LISTED] ? [say("search.others")] : []));
    return shown.reduce((first, last) => say("common.or", { first, last }));
  };
  const lacking = leftOut[MAX_LISTED]
    ? say("search.rarest_first")
    : say("search.left_out", { words: leftOut.join(", ") });
  const lines = [
    ...corrections.map((it) => say("search.corrected", { words: any(it.searched), typed: it.typed })),
    ...absent.map((key) => say("answer.key_not_in_archive", { key })),
    ...unknownFilters.map((filter) => say("search.unknown_filter", { filter })),
    foundBy.length > 0 && replies.length === 0 && say("search.found_by", { keys: foundBy.join(", ") }),
    excluded.length > 0 &&
      say("search.excluded", { words: any(excluded.map((title) => say("reason_part.quoted", { title }))) }),
    leftOut.length > 0 && lacking,
  ];
  if (total > 0) lines.push(say("search.results", { count: total }));
  else if (answer.filteredOut) lines.push(say("search.filtered_out", { count: answer.filteredOut }));
  else if (absent.length === 0 && answer.hasFilters) lines.push(say("search.nothing_passes"));
  else if (absent.length + excluded.length === 0) lines.push(say("search.none", { query: query.trim() }));
  const offers = suggestions.flatMap((row) => [" ", link(row.url, row.name, "tag version")]);
  const audit = `audit/#${new URLSearchParams({ keys: query })}`;
  const paragraphs = [
    ...(answer.keyCount > 2 ? [element("p", { class: "notice" }, link(audit, say("search.check_all")))] : []),
    ...lines.filter(Boolean).map((line) => element("p", {}, line)),
  ];
  return offers.length > 0 ? [...paragraphs, element("p", {}, say("search.longer_keys"), ...offers)] : paragraphs;
}

/**
 * Puts the state in the address, and shows its answer.
 * @param {boolean} isNewStep Whether Back should return to the state before.
 */
function go(isNewStep, shown = PAGE) {
  limit = shown;
  place?.remember();
  const state = [];
  if (input.value) state.push(["q", endsInFilter(input.value) ? input.value.trimEnd() : input.value]);
  if (limit > PAGE) state.push(["n", String(limit)]);
  const url = new URL(location.pathname + queryWith(state), location.href);
  if (url.href !== location.href) history[isNewStep ? "pushState" : "replaceState"](null, "", url);
  return show();
}

/** @param {string} query */
const endsInFilter = (query) => Boolean([...query.matchAll(PIECE)].at(-1)?.[1]);

/**
 * What the reader types next must not become part of a filter.
 * @param {string} query
 */
function setQuery(query) {
  input.value = endsInFilter(query) ? `${query.trimEnd()} ` : query;
}

async function restore(isReturning = true) {
  const state = new URLSearchParams(location.search);
  setQuery(state.get("q") ?? "");
  limit = Math.max(PAGE, Number.parseInt(state.get("n") ?? "", 10) || 0);
  lastTyped = -Infinity;
  await show();
  if (isReturning) (await keepingPlace()).restore();
}

/** Most readers never touch the filters, so their code is loaded when a query has one or a control is used. */
function filterControls() {
  controls ??= import("./filter-controls.js");
  return controls;
}

filters.addEventListener("focusin", async () => (await filterControls()).suggest(filters));
filters.addEventListener("change", async ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  container.dataset.searchState = "loading";
  const { withFilter, suggest } = await filterControls();
  setQuery(withFilter(input.value, name, value));
  go(true);
  suggest(filters);
});

// On a phone the filters would push the first result under the keyboard.
const unfolder = document.querySelector("#unfold");
unfolder?.addEventListener("click", () => {
  unfolder.setAttribute("aria-expanded", String(unfolder.getAttribute("aria-expanded") !== "true"));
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

addEventListener("scroll", keepingPlace, { once: true });
results.addEventListener("focusin", keepingPlace);
addEventListener("relsite-versions", () => results.querySelector("[data-answer]") && show());
addEventListener("popstate", () => restore());
input.autocomplete = "off";
input.focus({ preventScroll: true });
restore(
  /** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType("navigation")[0])?.type !== "navigate",
);
