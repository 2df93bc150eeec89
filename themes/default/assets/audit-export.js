// An audit as text that leaves the page.

import { inert } from "./wording.js";
import { say } from "./words.js";

/** @import { Audit } from "./audit-report.js" */

/** What a spreadsheet would take for a formula, for a number or a date such as 1.10, or for a day such as MAR-12. */
const NO_TEXT = /^\s*[=+\-@]|^[\d.,:/eE+-]+$|^(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec)[a-z]*-\d+$/i;

/** @param {Audit} audit */
export function asMarkdown({ headings, rows, sentences }) {
  const table = [headings, headings.map(() => "---"), ...rows.map((row) => row.cells.map(inert))];
  const lines = table.map((cells) => `| ${cells.join(" | ")} |`);
  return `${[...sentences.map(inert), lines.join("\n")].join("\n\n")}\n`;
}

/**
 * An apostrophe keeps a cell text. The byte order mark tells Excel that the file is UTF-8.
 * @param {Audit} audit
 */
export function asCsv({ headings, rows }) {
  const table = [[...headings, say("label.title")], ...rows.map((row) => [...row.cells, row.advisory?.title ?? ""])];
  /** @param {string} text */
  const cell = (text) => `"${NO_TEXT.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;
  return `\uFEFF${table.map((cells) => `${cells.map(cell).join(",")}\r\n`).join("")}`;
}
