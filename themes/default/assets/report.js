// A report as the elements of the compare page, with what a reader must act on first.

import { element, link } from "./dom.js";
import { outline } from "./outline.js";
import { ACTIONS, byStop, contents, titles } from "./summary.js";
import { say } from "./words.js";

/** @import { Action, Advisory } from "./comparison.js" */
/** @import { Group } from "./outline.js" */
/** @import { Change } from "./steps.js" */
/** @import { Report } from "./summary.js" */

/** A list shows this many items, and more on request, so that a range of any size appears at once. */
const BATCH = 400;
/** Past this many changes, a folded group is drawn only when it is opened. */
const MAX_DRAWN_AHEAD = 2000;

/** @param {Report} report */
export function asElements(report) {
  const { added, missing, reverted, unconfirmed, longGroup } = report;
  const title = titles(report);
  const isLazy = added.length + unconfirmed.length > MAX_DRAWN_AHEAD;
  /** @type {(id: keyof typeof title, ...content: HTMLElement[]) => HTMLElement[]} */
  const section = (id, ...content) =>
    report[id].length > 0 || id === "added"
      ? [element("section", { id }, element("h2", {}, title[id]), ...content)]
      : [];
  return [
    ...section("actions", ...actions(report)),
    ...section("inProse", ...list(report.inProse, ({ version, url }) => element("li", {}, link(url, version)))),
    ...section("advisories", ...list(report.advisories, advisory)),
    ...section("opened", ...list(report.opened, advisory)),
    ...section("regressions", ...list(report.regressions, regression)),
    ...section("missing", ...grouped(outline(missing), "h3", false)),
    ...section("reverted", ...grouped(outline(reverted), "h3", false)),
    ...section("upstreams", ...list(report.upstreams, upstream)),
    ...contents(report).map(([title, lines]) => {
      const rows = () => list(lines, (line) => element("li", {}, line));
      const content =
        lines.length > longGroup ? [fold([say("count.rows", { count: lines.length })], rows, false)] : rows();
      return element("section", {}, element("h2", {}, title), ...content);
    }),
    ...section("added", ...grouped(outline(added, longGroup), "h3", isLazy)),
    ...section(
      "unconfirmed",
      fold(
        [say("compare.why_unconfirmed", { from: report.from, to: report.to })],
        () => grouped(outline(unconfirmed), "h3", false),
        isLazy,
      ),
    ),
  ];
}

/** @type {(groups: Group[], level: "h3" | "h4", isLazy: boolean) => HTMLElement[]} */
function grouped(groups, level, isLazy) {
  return groups.flatMap(({ title, isFolded, changes, inner }) => {
    const content = () => (inner.length > 0 ? grouped(inner, title ? "h4" : level, isLazy) : list(changes, item));
    if (!isFolded) return title ? [element(level, {}, title), ...content()] : content();
    const size = element("span", { class: "soft" }, say("count.changes", { count: changes.length }));
    return [fold([element(level, {}, title), " ", size], content, isLazy)];
  });
}

/** @type {(summary: (Node | string)[], content: () => HTMLElement[], isLazy: boolean) => HTMLElement} */
function fold(summary, content, isLazy) {
  const details = element("details", {}, element("summary", {}, ...summary));
  const draw = () => details.append(...content());
  if (isLazy) details.addEventListener("toggle", draw, { once: true });
  else draw();
  return details;
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => HTMLElement} draw
 * @returns {HTMLElement[]}
 */
function list(rows, draw) {
  const first = element("ul", { class: "changes" }, ...rows.slice(0, BATCH).map(draw));
  if (rows.length <= BATCH) return [first];
  const more = element("button", { type: "button" }, say("compare.show_more", { count: rows.length - BATCH }));
  more.onclick = () => {
    first.lastElementChild?.querySelector("a")?.focus({ preventScroll: true });
    more.replaceWith(...list(rows.slice(BATCH), draw));
  };
  return [first, more];
}

/** @param {Report} report */
function actions(report) {
  return byStop(report).flatMap(({ title, releases }) => [
    ...(title ? [element("h3", {}, title)] : []),
    ...releases.flatMap(({ name, actions }) => [element(title ? "h4" : "h3", {}, name), ...list(actions, action)]),
  ]);
}

/** @param {Action} action */
function action(action) {
  const { kind, url, title, html, change } = action;
  const text = element("div", {});
  // The generator wrote this HTML, with the same allow-list as the release's own page.
  text.innerHTML = html;
  if (title) text.prepend(element("p", {}, element("b", {}, title)));
  const label = link(url, ACTIONS[kind], `tag ${kind}`);
  return element("li", { "data-action": kind }, element("div", {}, label, ...marks(change), ...marks(action)), text);
}

/** @param {Advisory} advisory */
function advisory(advisory) {
  const { label, url, title, where, place } = advisory;
  const parts = [link(url, label), element("span", {}, title), link(place, where, "tag version")];
  return element("li", { "data-advisory": label }, ...spaced([...parts, ...marks(advisory)]));
}

/** @param {Report["regressions"][number]} regression */
function regression({ text, url, range }) {
  return element(
    "li",
    { "data-regression": "" },
    link(url, text),
    " ",
    element("span", { class: "soft" }, `(${range})`),
  );
}

/** @param {Report["upstreams"][number]} upstream */
function upstream({ name, url, text }) {
  return element("li", {}, url ? link(url, name) : name, `: ${text}`);
}

/** @param {Change} change */
function item(change) {
  const { listing, text, components, issues, pullRequest } = change;
  const parts = [
    element("span", {}, text),
    ...issues.map(([label, address]) => link(address, label)),
    pullRequest && (pullRequest[1] ? link(pullRequest[1], pullRequest[0]) : element("span", {}, pullRequest[0])),
    ...components.slice(1).map((name) => element("span", { class: "tag" }, name)),
    listing && link(listing[1], listing[0], "tag version"),
    ...marks(change),
  ];
  return element("li", { "data-change": "", class: change.category }, ...spaced(parts));
}

/** @param {{marks?: string[]}} [marked] */
function marks(marked) {
  return (marked?.marks ?? []).map((mark) =>
    element("span", { class: mark === say("mark.reverted") ? "tag reverted" : "tag" }, mark),
  );
}

/** @param {(HTMLElement | undefined)[]} parts */
function spaced(parts) {
  return parts.flatMap((part) => (part ? [part, " "] : []));
}
