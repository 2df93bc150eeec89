// "Is it in my version?" on an issue's page.

import { find, root } from "./dom.js";
import { documents, Shards } from "./shards.js";
import { judge, reply, SOURCES, unpackVerdicts } from "./verdicts.js";
import { severalBuilds } from "./versions.js";

/** @import { OfProject, Verdicts, Wordings } from "./verdicts.js" */

const LOADING_MS = 500;

/**
 * The form's answers as they are published now, since a release may have come out after the page was opened.
 * @param {HTMLFormElement} form
 * @returns {Promise<Verdicts>}
 */
async function currentVerdicts(form) {
  const shards = await Shards.open(root);
  /** @type {[import("./table.js").Row | undefined, Wordings]} */
  const [row, wordings] = await Promise.all([rowOfIssue(shards, form), shards.file(shards.manifest.wordings)]);
  const names = row?.names ?? [];
  /** @type {OfProject[]} */
  const projects = row?.details[0] ?? [];
  const own = projects.find(([project]) => names[project][1] === form.dataset.project);
  if (!own) throw new Error("the site no longer has the issue");
  return unpackVerdicts(own, names, wordings);
}

/**
 * Bugs of two Bugzillas may have one term, and then the page's own address tells them apart.
 * @param {Shards} shards
 * @param {HTMLFormElement} form
 */
async function rowOfIssue(shards, form) {
  const entries = await shards.range(shards.manifest.terms, JSON.parse(form.dataset.verdicts ?? ""), true);
  const rows = await Promise.all(entries.flatMap(([, encoded]) => documents(encoded)).map((id) => shards.row(id)));
  const issues = rows.filter((row) => row.kind === "issue");
  const address = [location.pathname.replace(/(\.html)?$/, ".html"), form.closest("article")?.id]
    .filter(Boolean)
    .join("#");
  return issues.length === 1 ? issues[0] : issues.find((row) => address.endsWith(`/${row.url}`));
}

/** @param {HTMLFormElement} form */
export async function answer(form) {
  const typed = find("input", HTMLInputElement, form).value.trim();
  const output = find("output", HTMLOutputElement, form);
  output.value = "";
  const timer = setTimeout(() => Object.assign(output, { className: "", value: "Checking…" }), LOADING_MS);
  const project = form.dataset.project ?? "";
  const { answer, tone, sentence } = await Promise.all([SOURCES.lineageOf(project), currentVerdicts(form)])
    .then(async ([lineage, verdicts]) => {
      const whyUnknown = severalBuilds(lineage, typed) ?? `Version ${typed} is not in this archive.`;
      return (await judge(verdicts, project, lineage, typed)) ?? reply("unknown", typed, whyUnknown);
    })
    .catch(() => reply("unknown", typed, "The answers could not be loaded. Try again."));
  clearTimeout(timer);
  output.dataset.answer = answer;
  output.className = tone;
  output.value = sentence;
}
