// A report as the Markdown that `relsite diff` also prints.

import { outline } from "./outline.js";
import {
  ACTIONS,
  betterTargetInWords,
  byStop,
  contents,
  counts,
  inWords,
  notes,
  routeInWords,
  titles,
} from "./summary.js";
import { inert } from "./wording.js";
import { say } from "./words.js";

/** @import { Action, Advisory } from "./comparison.js" */
/** @import { Group } from "./outline.js" */
/** @import { Change } from "./steps.js" */
/** @import { Report } from "./summary.js" */

/** @param {Report} report */
export function asMarkdown(report) {
  const { longGroup, baseUrl } = report;
  const title = titles(report);
  const prose = report.inProse.map(({ version, url }) => `[${inert(version)}](${baseUrl}${url})`);
  const upstreams = report.upstreams.map(
    ({ name, url, text }) => `${url ? `[${inert(name)}](${baseUrl}${url})` : inert(name)}: ${inert(text)}`,
  );
  const unconfirmed = fold(
    say("count.changes", { count: report.unconfirmed.length }),
    grouped(outline(report.unconfirmed), 3),
  );
  const blocks = [
    heading(1, `${report.title} ${say("compare.move", { from: report.from, to: report.to })}`),
    ...[
      report.headline[1],
      ...betterTargetInWords(report),
      ...routeInWords(report),
      inWords(counts(report)),
      ...notes(report),
    ].map(inert),
    ...section(title.actions, actions(report)),
    ...section(title.inProse, list(prose)),
    ...section(title.advisories, list(report.advisories.map(advisory))),
    ...section(title.opened, list(report.opened.map(advisory))),
    ...section(title.regressions, list(report.regressions.map(({ text, range }) => inert(`${text} (${range})`)))),
    ...section(title.missing, grouped(outline(report.missing), 3)),
    ...section(title.reverted, grouped(outline(report.reverted), 3)),
    ...section(title.upstreams, list(upstreams)),
    ...contents(report).flatMap(([title, lines]) => {
      const rows = list(lines.map(inert));
      return section(title, lines.length > longGroup ? fold(say("count.rows", { count: lines.length }), rows) : rows);
    }),
    heading(2, title.added),
    ...grouped(outline(report.added, longGroup), 3),
    ...section(
      title.unconfirmed,
      report.unconfirmed.length > 0
        ? [inert(say("compare.why_unconfirmed", { from: report.from, to: report.to })), ...unconfirmed]
        : [],
    ),
  ];
  return `${blocks.join("\n\n")}\n\n`;
}

/** @type {(level: number, title: string) => string} */
function heading(level, title) {
  return `${"#".repeat(level)} ${inert(title)}`;
}

/** @type {(title: string, blocks: string[]) => string[]} */
function section(title, blocks) {
  return blocks.length > 0 ? [heading(2, title), ...blocks] : [];
}

/** @param {string[]} items */
function list(items) {
  return items.length > 0 ? [items.map((item) => `- ${item}`).join("\n")] : [];
}

/** @type {(summary: string, blocks: string[]) => string[]} */
function fold(summary, blocks) {
  return [`<details><summary>${summary}</summary>`, ...blocks, "</details>"];
}

/** @type {(groups: Group[], level: number) => string[]} */
function grouped(groups, level) {
  return groups.flatMap(({ title, isFolded, changes, inner }) => {
    const lines = () =>
      list(
        changes.map(
          (change) => inert(change.text) + inBrackets([inert(change.listing?.[0] ?? ""), ...notesOn(change)]),
        ),
      );
    const blocks = inner.length > 0 ? grouped(inner, title ? level + 1 : level) : lines();
    return [
      ...(title ? [heading(level, title)] : []),
      ...(isFolded ? fold(say("count.changes", { count: changes.length }), blocks) : blocks),
    ];
  });
}

/** @param {Change} change */
function notesOn({ issues, pullRequest, marks = [] }) {
  const own = pullRequest ? [pullRequest[1] ? `[${pullRequest[0]}](${pullRequest[1]})` : pullRequest[0]] : [];
  return [...issues.map(([label]) => inert(label)), ...own, ...marks];
}

/** @param {string[]} parts */
const inBrackets = (parts) => (parts.length > 0 ? ` (${parts.join(", ")})` : "");

/** @param {Advisory} advisory */
function advisory({ label, title, where, marks }) {
  return inert(`${label}: ${title} (${[where, ...marks].join(", ")})`);
}

/** @param {Report} report */
function actions(report) {
  return byStop(report).flatMap(({ title, releases }) => [
    ...(title ? [heading(3, title)] : []),
    ...releases.flatMap(({ name, actions }) => [heading(title ? 4 : 3, name), ...actions.map(actionItem)]),
  ]);
}

/** @param {Action} action */
function actionItem({ kind, parts, change, marks = [] }) {
  const blocks = parts.flatMap((part, at) => (at % 2 === 1 ? fenced(part) : part ? part.split("\n").map(inert) : []));
  // Code cannot share a line with the label.
  const opening = parts[0] ? blocks.shift() : "";
  const text = [
    `${ACTIONS[kind]}${inBrackets([...(change ? notesOn(change) : []), ...marks])}: ${opening}`,
    ...blocks,
  ].join("\n\n");
  return `- ${text.replace(/\n([^\n])/g, "\n  $1")}`;
}

/** @param {string} code */
function fenced(code) {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}\n${code}\n${fence}`;
}
