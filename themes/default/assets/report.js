// A comparison in words: for the page, and as the Markdown that `relsite diff` also prints.

import { groups } from "./comparison.js";
import { count, element, link } from "./dom.js";

/** @import { Change, Comparison } from "./comparison.js" */
/** @typedef {Comparison & {title: string, from: string, to: string, direction: number}} Report */

/** A section shows this many changes, and more on request, so that a range of any size appears at once. */
const BATCH = 400;

/** @param {Report} report */
export function remarks({ from, to, direction, gaps }) {
  const incomplete = `The way passes through ${gaps.join(", ")}, which this archive lacks, so these lists may be incomplete.`;
  return [
    direction === 0 ? "These are the same release." : "",
    direction < 0 ? `This is a downgrade: ${to} is older than ${from}.` : "",
    gaps.length > 0 ? incomplete : "",
  ].filter(Boolean);
}

/** @param {Report} report */
function lists({ bundled, imagesAdded, imagesRemoved }) {
  const versions = bundled.map(({ name, from, to }) => `${name}: ${from ?? "not listed"} to ${to ?? "not listed"}`);
  const images = [...imagesAdded.map((name) => `${name} added`), ...imagesRemoved.map((name) => `${name} removed`)];
  return Object.entries({ "Bundled versions": versions, Images: images }).filter(([, lines]) => lines.length > 0);
}

/** @param {Report} report */
function sections(report) {
  const titles = { missing: `Missing from ${report.to}`, reverted: "Reverted on the way", added: "Added" };
  return /** @type {const} */ (["missing", "reverted", "added"])
    .filter((id) => id === "added" || report[id].length > 0)
    .map((id) => ({ id, title: `${titles[id]}: ${count(report[id].length, "change")}`, groups: groups(report[id]) }));
}

/** @param {Report} report */
export function asMarkdown(report) {
  /** @param {string} text */
  const inert = (text) => text.replace(/[\\`*_[\]<>&|~]|^[#+-]/g, "\\$&");
  /** @param {Change} change */
  const line = ({ category, text, issues, pullRequest, marks = [] }) => {
    const own = pullRequest ? [pullRequest[1] ? `[${pullRequest[0]}](${pullRequest[1]})` : pullRequest[0]] : [];
    const notes = [...issues.map(([label]) => inert(label)), ...own, ...marks].join(", ");
    return `- ${category ? `${category}: ` : ""}${inert(text)}${notes && ` (${notes})`}`;
  };
  const blocks = [
    `# ${inert(`${report.title} ${report.from} to ${report.to}`)}`,
    ...remarks(report),
    ...lists(report).flatMap(([title, lines]) => [`## ${title}`, lines.map((it) => `- ${inert(it)}`).join("\n")]),
    ...sections(report).flatMap((section) => [
      `## ${inert(section.title)}`,
      ...section.groups.flatMap(({ name, changes }) => [`### ${inert(name)}`, changes.map(line).join("\n")]),
    ]),
  ];
  return `${blocks.join("\n\n")}\n\n`;
}

/** @param {Report} report */
export function asElements(report) {
  const facts = lists(report).flatMap(([title, lines]) => [
    element("h2", {}, title),
    element("ul", {}, ...lines.map((line) => element("li", {}, line))),
  ]);
  const changes = sections(report).map(({ id, title, groups }) => {
    const section = element("section", { id }, element("h2", {}, title));
    if (id === "missing") {
      section.append(
        element(
          "p",
          { class: "notice" },
          `${report.from} has these, and this archive shows them in no form in ${report.to}.`,
        ),
      );
    }
    appendBatch(
      section,
      groups.flatMap(({ name, changes }) => changes.map((change, at) => ({ heading: at === 0 && name, change }))),
    );
    return section;
  });
  return [...facts, ...changes];
}

/**
 * @param {HTMLElement} section
 * @param {{heading: string | false, change: Change}[]} rows
 */
function appendBatch(section, rows) {
  for (const { heading, change } of rows.slice(0, BATCH)) {
    if (heading) section.append(element("h3", {}, heading), element("ul", { class: "changes" }));
    section.lastElementChild?.append(item(change));
  }
  if (rows.length <= BATCH) return;
  const more = element("button", { type: "button" }, `Show more (${count(rows.length - BATCH, "change")} left)`);
  more.onclick = () => {
    more.remove();
    section.querySelector("ul:last-child > li:last-child")?.querySelector("a")?.focus({ preventScroll: true });
    appendBatch(section, rows.slice(BATCH));
  };
  section.append(more);
}

/** @param {Change} change */
function item({ url, text, category, isSecurity, components, issues, pullRequest, marks = [] }) {
  const isUnderComponent = category !== "breaking" && !isSecurity;
  const parts = [
    category && element("span", { class: `tag ${category}`, "data-category": "" }, category),
    element("span", {}, text),
    ...issues.map(([label, address]) => link(address, label)),
    pullRequest && (pullRequest[1] ? link(pullRequest[1], pullRequest[0]) : element("span", {}, pullRequest[0])),
    ...(isUnderComponent ? [] : components.map((name) => element("span", { class: "tag" }, name))),
    link(url, url.split("/")[2], "tag version"),
    ...marks.map((mark) => element("span", { class: mark === "reverted" ? "tag reverted" : "tag" }, mark)),
  ];
  return element("li", { "data-change": "" }, ...parts.flatMap((part) => (part ? [part, " "] : [])));
}
