// "Is it in my version?" on an issue's page. It looks up the answers that `relsite has` gives.

import { find, root } from "./dom.js";
import { fetchJson } from "./files.js";
import { loadLineage } from "./lineage.js";
import { shippedVersions } from "./route.js";
import { valueAt } from "./runs.js";
import { documents, Shards } from "./shards.js";
import { findRelease, severalBuilds } from "./versions.js";
import { filled } from "./wording.js";

/** @import { Lineage, Release } from "./lineage.js" */
/** @import { Sources } from "./route.js" */
/** @import { Runs } from "./runs.js" */
/** @typedef {keyof typeof OPENINGS} Answer */
/** @typedef {{answer: Answer, sentences: [wording: string, ...values: string[]][], slots?: number[]}} Verdict */
/** @typedef {[start: any, answer: number | null, reason: number[][], slots?: number[]]} PackedVerdict */
/** @typedef {{answers: Answer[], reasons: string[], afterAYes: [Answer, reason: number]}} Wordings */
/**
 * @typedef {object} Verdicts
 * @property {Runs<Verdict | undefined>} ofReleases
 * @property {[numbers: number[], Verdict | undefined][]} ofAbsent Each holds from its numbers up to those of the next.
 * @property {Wordings} wordings
 */

const OPENINGS = {
  yes: "Yes, # has it.",
  likely: "Likely: # probably has it.",
  partly: "Partly: # has some of it.",
  no: "No, # does not have it.",
  unknown: "Unknown for #.",
};
const LOADING_MS = 500;
const TONES = { yes: "added", likely: "warn", partly: "warn", no: "reverted", unknown: "warn" };
/** @type {Sources} */
const SOURCES = {
  load: (path) => fetchJson(new URL(path, root), "no-cache"),
  lineageOf: (project) => loadLineage(root, project),
};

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
  /** @type {[project: number, PackedVerdict[], PackedVerdict[]?][]} */
  const projects = row?.details[0] ?? [];
  const own = projects.find(([project]) => names[project][1] === form.dataset.project);
  if (!own) throw new Error("the site no longer has the issue");
  /** @type {(packed: PackedVerdict) => Verdict | undefined} */
  const unpack = ([, answer, reason, slots]) => {
    if (answer === null) return undefined;
    /** @type {Verdict["sentences"]} */
    const sentences = reason.map(([wording, ...values]) => [
      wordings.reasons[wording],
      ...values.map((it) => names[it]),
    ]);
    return { answer: wordings.answers[answer], sentences, slots };
  };
  const [, ofReleases, ofAbsent = []] = own;
  return {
    ofReleases: ofReleases.map((it) => [names[it[0]], unpack(it)]),
    ofAbsent: ofAbsent.map((it) => [it[0], unpack(it)]),
    wordings,
  };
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
  /** @type {Release | undefined} */
  let release;
  /** @type {[Answer, reason: string]} */
  let reply;
  try {
    const [lineage, verdicts] = await Promise.all([SOURCES.lineageOf(project), currentVerdicts(form)]);
    release = findRelease(lineage, typed);
    const verdict = release ? valueAt(verdicts.ofReleases, release) : ofAbsentVersion(lineage, typed, verdicts);
    reply = verdict
      ? [verdict.answer, await inWords(verdict, project, release)]
      : ["unknown", severalBuilds(lineage, typed) ?? `Version ${typed} is not in this archive.`];
  } catch {
    reply = ["unknown", "The answers could not be loaded. Try again."];
  }
  clearTimeout(timer);
  const [strength, reason] = reply;
  const name = release?.status ? `${release.version} (${release.status})` : (release?.version ?? typed);
  output.dataset.answer = strength;
  output.className = TONES[strength];
  output.value = `${OPENINGS[strength].replace("#", () => name)} ${reason}`;
}

/**
 * A gap that has no value takes the next version of the route.
 * @type {(verdict: Verdict, project: string, release: Release | undefined) => Promise<string>}
 */
async function inWords({ sentences, slots = [] }, project, release) {
  const shipped = await shippedVersions(slots, project, release, SOURCES);
  return sentences.map(([wording, ...values]) => filled(wording, values, shipped)).join(" ");
}

/** @type {(lineage: Lineage, typed: string, verdicts: Verdicts) => Verdict | undefined} */
function ofAbsentVersion(lineage, typed, { ofReleases, ofAbsent, wordings }) {
  if (severalBuilds(lineage, typed) || !/^v?\d+(\.\d+)*$/i.test(typed)) return undefined;
  const numbers = numbersOf(typed);
  const byPlace = ofAbsent.findLast(([start]) => !isBefore(numbers, start))?.[1];
  if (byPlace) return byPlace;
  /** @param {Release} release */
  const isEarlierInStream = ({ stream, version }) =>
    stream !== "" && numbersOf(stream).every((it, at) => it === numbers[at]) && !isBefore(numbers, numbersOf(version));
  const earlier = lineage.releases.findLast(isEarlierInStream);
  if (!earlier || valueAt(ofReleases, earlier)?.answer !== "yes") return undefined;
  const [answer, reason] = wordings.afterAYes;
  return { answer, sentences: [[wordings.reasons[reason], earlier.version]] };
}

/** @param {string} version */
function numbersOf(version) {
  return (/\d+(\.\d+)*/.exec(version)?.[0] ?? "").split(".").map(Number);
}

/** @type {(ours: number[], theirs: number[]) => boolean} */
function isBefore(ours, theirs) {
  const at = theirs.findIndex((number, at) => number !== (ours[at] ?? 0));
  return at >= 0 && (ours[at] ?? 0) < theirs[at];
}
