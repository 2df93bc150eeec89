// One search result on the page.

import { element, link } from "./dom.js";
import { say } from "./words.js";

/** @import { Row } from "./table.js" */

const EXCERPT_CHARS = 260;
const MAX_COMPONENTS = 12;
/** A longer list of words tells a reader nothing. */
export const MAX_LISTED = 3;
/** @type {Record<string, string>} */
const KINDS = {
  issue: say("search.kind_issue"),
  release: say("search.kind_release"),
  stream: say("search.kind_stream"),
  component: say("search.kind_component"),
  note: say("search.kind_note"),
  bundled: say("search.kind_bundled"),
};

/**
 * @param {Row & {lacks: string[]}} row
 * @param {RegExpExecArray[]} marks
 * @param {boolean} showsProject
 */
export function result(row, marks, showsProject) {
  const hit = link(row.url, row.name && element("b", {}, row.name), "hit");
  hit.append(row.name && row.text ? " " : "", ...marked(row.text, marks));
  const { lacks } = row;
  const facts = [
    row.kind !== "change" && element("span", { class: "tag" }, KINDS[row.kind] ?? row.kind),
    lacks.length > 0 &&
      lacks.length <= MAX_LISTED &&
      element("span", { class: "lacks" }, say("search.without", { words: lacks.join(", ") })),
    showsProject && row.project && element("span", {}, row.project),
    ...row.tags.map((tag) => element("span", { class: "tag" }, tag)),
    ...row.streams.toReversed().map(([label, url, caveat]) => {
      return caveat ? link(url, `${label}: ${caveat}`, "tag warn") : link(url, label, "tag version");
    }),
    row.heirs && element("span", {}, say("search.also_in", { streams: row.heirs })),
    row.likely && element("span", {}, say("search.likely_in", { streams: row.likely })),
    row.fixed && element("span", {}, say("search.declared", { versions: row.fixed })),
    ...row.components.slice(0, MAX_COMPONENTS).map(([name, url]) => link(url, name, "tag")),
    ...row.issues.map(([name, url]) => link(url, name)),
    row.pullRequest?.[1] && link(row.pullRequest[1], row.pullRequest[0]),
  ];
  return element("li", { "data-result": row.kind }, hit, element("p", { class: "meta" }, ...facts));
}

/**
 * The part of the text around its longest match, with each match marked.
 * @param {string} text
 * @param {RegExpExecArray[]} matches
 */
function marked(text, matches) {
  const first = matches.toSorted((a, b) => b[0].length - a[0].length)[0]?.index ?? 0;
  let done = first > EXCERPT_CHARS - 60 ? Math.max(text.lastIndexOf(" ", first - 40) + 1, first - 80) : 0;
  const end = done + EXCERPT_CHARS;
  /** @type {(Node | string)[]} */
  const parts = [done > 0 ? "…" : ""];
  for (const { 0: word, index } of matches.filter((match) => match.index >= done && match.index < end)) {
    parts.push(text.slice(done, index), element("mark", {}, word));
    done = index + word.length;
  }
  return [...parts, text.slice(done, end), Math.max(done, end) < text.length ? "…" : ""];
}
