// Looks up the answers that `relsite has` gives, in the row of an issue.

import { root } from "./dom.js";
import { fetchJson } from "./files.js";
import { loadLineage } from "./lineage.js";
import { shippedVersions } from "./route.js";
import { valueAt } from "./runs.js";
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
/** @typedef {[project: number, PackedVerdict[], PackedVerdict[]?]} OfProject */
/**
 * @typedef {object} Reply
 * @property {Answer} answer
 * @property {string} tone The class that colours it.
 * @property {string} sentence
 */

const OPENINGS = {
  yes: "Yes, # has it.",
  likely: "Likely: # probably has it.",
  partly: "Partly: # has some of it.",
  no: "No, # does not have it.",
  unknown: "Unknown for #.",
};
const TONES = { yes: "added", likely: "warn", partly: "warn", no: "reverted", unknown: "warn" };
/** @type {Sources} */
export const SOURCES = {
  load: (path) => fetchJson(new URL(path, root), "no-cache"),
  lineageOf: (project) => loadLineage(root, project),
};

/** @type {(answer: Answer, version: string, reason: string) => Reply} */
export function reply(answer, version, reason) {
  return { answer, tone: TONES[answer], sentence: `${OPENINGS[answer].replace("#", () => version)} ${reason}` };
}

/** @type {(packed: OfProject, names: any[], wordings: Wordings) => Verdicts} */
export function unpackVerdicts([, ofReleases, ofAbsent = []], names, wordings) {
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
  return {
    ofReleases: ofReleases.map((it) => [names[it[0]], unpack(it)]),
    ofAbsent: ofAbsent.map((it) => [it[0], unpack(it)]),
    wordings,
  };
}

/**
 * Nothing where the archive has no word on such a version.
 * @type {(verdicts: Verdicts, project: string, lineage: Lineage, typed: string) => Promise<Reply | undefined>}
 */
export async function judge(verdicts, project, lineage, typed) {
  const release = findRelease(lineage, typed);
  const verdict = release ? valueAt(verdicts.ofReleases, release) : ofAbsentVersion(lineage, typed, verdicts);
  const name = release?.status ? `${release.version} (${release.status})` : (release?.version ?? typed);
  return verdict && reply(verdict.answer, name, await inWords(verdict, project, release));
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
