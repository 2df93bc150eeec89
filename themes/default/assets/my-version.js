// "Is it in my version?" on an issue's page. It looks up the answers that `relsite has` gives.

import { releaseOrOnlyBuild, severalBuilds } from "./builds.js";
import { find, root } from "./dom.js";
import { fetchText } from "./files.js";
import { loadReleases } from "./lineage.js";
import { lookingUpAt } from "./timeline.js";

/** @import { Release } from "./lineage.js" */
/** @import { Timeline } from "./timeline.js" */
/** @typedef {[strength: keyof typeof OPENINGS, reason: string]} Verdict */
/** @typedef {[numbers: number[], verdict: Verdict | null]} Step It holds from those numbers up to the next step. */

const OPENINGS = {
  yes: "Yes, # has it.",
  likely: "Likely: # probably has it.",
  partly: "Partly: # has some of it.",
  no: "No, # does not have it.",
  unknown: "Unknown for #.",
};
const LOADING_MS = 500;
const TONES = { yes: "added", likely: "warn", partly: "warn", no: "reverted", unknown: "warn" };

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
  const loading = Promise.all([loadReleases(root, form.dataset.project ?? ""), currentVerdicts(form)]);
  const [releases, verdicts] = await loading.catch(() => []);
  clearTimeout(timer);
  const release = releases && releaseOrOnlyBuild(releases, typed);
  /** @type {Verdict} */
  const [strength, reason] = releases
    ? lookUp(releases, typed, verdicts)
    : ["unknown", "The list of releases could not be loaded. Try again."];
  const name = release?.status ? `${release.version} (${release.status})` : (release?.version ?? typed);
  output.dataset.answer = strength;
  output.className = TONES[strength];
  output.value = `${OPENINGS[strength].replace("#", () => name)} ${reason}`;
}

/**
 * @param {Release[]} releases
 * @param {string} typed
 * @param {[Timeline<Verdict>, Step[]]} verdicts
 * @returns {Verdict}
 */
function lookUp(releases, typed, [ofReleases, ofRanges]) {
  const release = releaseOrOnlyBuild(releases, typed);
  if (release) return lookingUpAt(release)(ofReleases);
  const builds = severalBuilds(releases, typed);
  if (builds) return ["unknown", builds];
  const numbers = /^v?(\d+(?:\.\d+)*)$/i.exec(typed)?.[1].split(".").map(Number);
  const step = numbers && ofRanges.findLast(([start]) => !isBefore(numbers, start));
  return step?.[1] ?? ["unknown", `Version ${typed} is not in this archive.`];
}

/** @type {(ours: number[], theirs: number[]) => boolean} */
function isBefore(ours, theirs) {
  const at = theirs.findIndex((number, at) => number !== (ours[at] ?? 0));
  return at >= 0 && (ours[at] ?? 0) < theirs[at];
}
