// Looks up the answers that `relsite has` gives, in the entry of a key.

import { shippedVersions } from "./bundled.js";
import { root } from "./dom.js";
import { fetchJson, remembering } from "./files.js";
import { loadLineage } from "./lineage.js";
import { valueAt } from "./runs.js";
import { upgrade } from "./upgrade.js";
import { isBefore, numbersOf, pointOf } from "./versions.js";
import { filled } from "./wording.js";

/** @import { Answers, Entry, Project } from "./answers.js" */
/** @import { Sources } from "./bundled.js" */
/** @import { Lineage } from "./lineage.js" */
/** @import { Runs } from "./runs.js" */
/** @import { Upgrade } from "./upgrade.js" */
/** @import { Point } from "./versions.js" */
/** @typedef {keyof typeof OPENINGS} Answer */
/** @typedef {{answer: Answer, sentences: [wording: number, values: string[]][], slots: number[]}} Verdict */
/** @typedef {[slug: number, ofReleases: number[][], ofAbsent?: [number[], number[]][], absentFixes?: number[]]} PackedAnswers */
/** @typedef {{answers: Answer[], reasons: string[], after_a_yes: number, not_yet_affected: number}} Wordings */
/**
 * @typedef {object} Timeline The answers for one key in every version of one project.
 * @property {(point: Point) => Verdict | undefined} at Nothing where the archive has no word on such a version.
 * @property {string[]} absentFixes The versions that an advisory calls fixed, and that the archive lacks.
 */
/** @typedef {{answers: Answers, project: Project, lineage: Lineage, sources: Sources}} Setting What a question is put to. */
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
export const TONES = { yes: "added", likely: "warn", partly: "warn", no: "reverted", unknown: "warn" };

/** @type {(answers: Answers, project: Project) => Promise<Setting>} */
export async function settingOf(answers, project) {
  const sources = {
    load: remembering((path) => fetchJson(new URL(path, root), "no-cache")),
    lineageOf: remembering((slug) => loadLineage(root, slug)),
  };
  return { answers, project, sources, lineage: await sources.lineageOf(project.slug) };
}

/** @type {(answers: Answers, name: string, ...values: string[]) => string} */
export const say = (answers, name, ...values) => filled(answers.wordings.get(name) ?? name, values);

/** @type {(answer: Answer, version: string, reason: string) => Reply} */
export function reply(answer, version, reason) {
  return { answer, tone: TONES[answer], sentence: `${OPENINGS[answer].replace("#", () => version)} ${reason}` };
}

/** @type {(entry: Entry, setting: Setting) => Timeline} */
export function timelineOf({ packed, names }, { answers, project, lineage }) {
  const { wordings } = answers.manifest;
  const [, runs, absent = [], absentFixes = []] = packed;
  /** @type {Runs<Verdict>} */
  const ofReleases = runs.map(([start, ...verdict]) => [names[start], unpack(verdict, names, wordings)]);
  /** @type {Timeline["at"]} */
  const at = ({ release, numbers }) => {
    if (release) return valueAt(ofReleases, release);
    const [, byPlace = []] = absent.findLast(([start]) => !isBefore(numbers, start)) ?? [];
    if (byPlace.length > 0 && project.follows_whole_numbers) return unpack(byPlace, names, wordings);
    const earlier = lineage.releases.findLast(({ stream, version }) => {
      return (
        stream && numbersOf(stream).every((it, at) => it === numbers[at]) && !isBefore(numbers, numbersOf(version))
      );
    });
    if (!earlier || valueAt(ofReleases, earlier).answer !== "yes") return undefined;
    return { answer: "likely", sentences: [[wordings.after_a_yes, [earlier.version]]], slots: [] };
  };
  return { at, absentFixes: absentFixes.map((it) => names[it]) };
}

/**
 * A negative value is a slot, whose version differs from release to release.
 * @type {(packed: number[], names: string[], wordings: Wordings) => Verdict}
 */
function unpack([answer, ...rest], names, { answers, reasons }) {
  /** @type {Verdict} */
  const verdict = { answer: answers[answer], sentences: [], slots: rest.filter((it) => it < 0).map((it) => -1 - it) };
  while (rest.length > 0) {
    const [wording, ...values] = rest.splice(0, reasons[rest[0]].split("{}").length);
    verdict.sentences.push([wording, values.map((it) => names[it])]);
  }
  return verdict;
}

/** @type {(verdict: Verdict | undefined, point: Point, setting: Setting) => Promise<string>} */
export async function reasonOf(verdict, { version, release }, { answers, project, sources }) {
  if (!verdict) return say(answers, "NotInArchive", version);
  const { sentences, slots } = verdict;
  const shipped = await shippedVersions(slots, project.slug, release, sources);
  const { reasons } = answers.manifest.wordings;
  return sentences.map(([wording, values]) => filled(reasons[wording], values, shipped)).join(" ");
}

/**
 * The answer, its reason and the release to move to. Nothing where the version has no place among the releases, and
 * `isSilent` where the archive has no word on it.
 * @type {(entry: Entry, typed: string, setting: Setting) => Promise<(Reply & {isSilent: boolean}) | undefined>}
 */
export async function judge(entry, typed, setting) {
  const [timeline, point] = [timelineOf(entry, setting), pointOf(setting.lineage, typed)];
  if (!point) return undefined;
  const verdict = timeline.at(point);
  const answer = verdict?.answer ?? "unknown";
  const { version, release } = point;
  const advice = adviceFor(answer, upgrade([timeline], point, setting.lineage), setting.answers);
  const sentence = [await reasonOf(verdict, point, setting), ...advice].join(" ");
  return {
    ...reply(answer, release?.status ? `${version} (${release.status})` : version, sentence),
    isSilent: !verdict,
  };
}

/** @type {(answer: Answer, upgrade: Upgrade, answers: Answers) => string[]} */
function adviceFor(answer, { sure, likely }, answers) {
  if (sure) return [say(answers, ["no", "partly"].includes(answer) ? "UpgradeForOne" : "UpgradeToBeSure", sure)];
  if (likely) return [say(answers, "LikelyUpgradeForOne", likely)];
  return ["yes", "likely"].includes(answer) ? [] : [say(answers, "NoUpgradeForOne")];
}
