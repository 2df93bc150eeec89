// "Is it in my version?" on an issue's page. It looks up the answers that `relsite has` gives.

import { releaseOrOnlyBuild, severalBuilds } from "./builds.js";
import { find, root } from "./dom.js";
import { fetchJson, fetchText } from "./files.js";
import { loadReleases } from "./lineage.js";
import { inWords } from "./route.js";
import { valueAt } from "./runs.js";

/** @import { Release } from "./lineage.js" */
/** @import { AlongRoute, Sources } from "./route.js" */
/** @import { Runs } from "./runs.js" */
/** @typedef {keyof typeof OPENINGS} Answer */
/** @typedef {[Answer, reason: string]} Verdict */
/** @typedef {[numbers: number[], verdict: Verdict | null]} Step It holds from those numbers up to the next step. */
/** @typedef {[ofReleases: Runs<[Answer, AlongRoute]>, ofAbsent: Step[]]} Verdicts */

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
  releasesOf: (project) => loadReleases(root, project),
};

/**
 * The form's answers as they are published now, since a release may have come out after the page was opened.
 * @param {HTMLFormElement} form
 */
async function currentVerdicts(form) {
  const page = new DOMParser().parseFromString(await fetchText(new URL(location.href), "no-cache"), "text/html");
  const article = form.closest("article")?.id;
  const selector = `${article ? `#${CSS.escape(article)} ` : ""}form[data-project="${form.dataset.project}"]`;
  return JSON.parse(page.querySelector(selector)?.getAttribute("data-verdicts") ?? "");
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
  /** @type {Verdict} */
  let verdict;
  try {
    const [releases, verdicts] = await Promise.all([SOURCES.releasesOf(project), currentVerdicts(form)]);
    release = releaseOrOnlyBuild(releases, typed);
    verdict = await (release ? ofRelease(project, release, verdicts) : ofAbsentVersion(releases, typed, verdicts));
  } catch {
    verdict = ["unknown", "The list of releases could not be loaded. Try again."];
  }
  clearTimeout(timer);
  const [strength, reason] = verdict;
  const name = release?.status ? `${release.version} (${release.status})` : (release?.version ?? typed);
  output.dataset.answer = strength;
  output.className = TONES[strength];
  output.value = `${OPENINGS[strength].replace("#", () => name)} ${reason}`;
}

/** @type {(project: string, release: Release, verdicts: Verdicts) => Promise<Verdict>} */
async function ofRelease(project, release, [ofReleases]) {
  const [answer, reason] = valueAt(ofReleases, release);
  return [answer, await inWords(reason, project, release, SOURCES)];
}

/** @type {(releases: Release[], typed: string, verdicts: Verdicts) => Promise<Verdict>} */
async function ofAbsentVersion(releases, typed, [ofReleases, ofAbsent]) {
  const builds = severalBuilds(releases, typed);
  if (builds) return ["unknown", builds];
  /** @type {Verdict} */
  const unknown = ["unknown", `Version ${typed} is not in this archive.`];
  if (!/^v?\d+(\.\d+)*$/i.test(typed)) return unknown;
  const numbers = numbersOf(typed);
  const byPlace = ofAbsent.findLast(([start]) => !isBefore(numbers, start))?.[1];
  if (byPlace) return byPlace;
  /** @param {Release} release */
  const isEarlierInStream = ({ stream, version }) =>
    stream !== "" && numbersOf(stream).every((it, at) => it === numbers[at]) && !isBefore(numbers, numbersOf(version));
  const earlier = releases.findLast(isEarlierInStream);
  if (!earlier || valueAt(ofReleases, earlier)[0] !== "yes") return unknown;
  const [answer, words] = (await SOURCES.load("compare/_rules.json")).after_a_yes;
  return [answer, words.join(earlier.version)];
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
