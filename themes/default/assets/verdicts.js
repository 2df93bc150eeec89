// Looks up the answers that `relsite has` gives, in the entry of a key.

import { shippedVersions } from "./bundled.js";
import { root } from "./dom.js";
import { fetchJson, remembering } from "./files.js";
import { loadLineage } from "./lineage.js";
import { linkToComparison } from "./reply.js";
import { valueAt } from "./runs.js";
import { upgrade } from "./upgrade.js";
import { isBefore, numbersOf } from "./versions.js";
import { filled } from "./wording.js";
import { say } from "./words.js";

/** @import { Answers, Entry, Project } from "./answers.js" */
/** @import { Sources } from "./bundled.js" */
/** @import { Lineage } from "./lineage.js" */
/** @import { Reply } from "./reply.js" */
/** @import { Runs } from "./runs.js" */
/** @import { Upgrade } from "./upgrade.js" */
/** @import { Point } from "./versions.js" */
/** @typedef {"yes" | "likely" | "partly" | "no" | "unknown"} Answer */
/** @typedef {{answer: Answer, sentences: [wording: number, values: string[]][], slots: number[]}} Verdict */
/** @typedef {[slug: number, ofReleases: number[][], ofAbsent?: [number[], number[]][], absentFixes?: number[]]} PackedAnswers */
/** @typedef {{answers: Answer[], reasons: string[], after_a_yes: number, not_yet_affected: number}} Wordings */
/**
 * @typedef {object} Timeline The answers for one key in every version of one project.
 * @property {(point: Point) => Verdict | undefined} at Nothing where the archive has no word on such a version.
 * @property {string[]} absentFixes The versions that an advisory calls fixed, and that the archive lacks.
 */
/** @typedef {{answers: Answers, project: Project, lineage: Lineage, sources: Sources}} Setting What a question is put to. */

/** @type {(answers: Answers, project: Project) => Promise<Setting>} */
export async function settingOf(answers, project) {
  const sources = {
    load: remembering((path) => fetchJson(new URL(path, root), "no-cache")),
    lineageOf: remembering((slug) => loadLineage(root, slug)),
  };
  return { answers, project, sources, lineage: await sources.lineageOf(project.slug) };
}

/** @type {(answer: Answer, version: string, isTooOld?: boolean) => string} */
export function headline(answer, version, isTooOld) {
  return {
    yes: say("answer.yes", { version }),
    likely: say("answer.likely", { version }),
    partly: say("answer.partly", { version }),
    no: say("answer.no", { version }),
    unknown: isTooOld ? say("answer.not_affected", { version }) : say("answer.unknown", { version }),
  }[answer];
}

/**
 * Whether the version is older than the vulnerability.
 * @type {(verdict: Verdict | undefined, setting: Setting) => boolean}
 */
export const isTooOld = (verdict, { answers }) =>
  verdict?.sentences.at(-1)?.[0] === answers.manifest.wordings.not_yet_affected;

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
  if (!verdict) return say("answer.version_not_in_archive", { version });
  const { sentences, slots } = verdict;
  const shipped = await shippedVersions(slots, project.slug, release, sources);
  const { reasons } = answers.manifest.wordings;
  return sentences.map(([wording, values]) => filled(reasons[wording], values, shipped)).join(" ");
}

/**
 * The answer, its reason and the release to move to. `name` is what the reply calls the version.
 * @type {(entry: Entry, point: Point, name: string, setting: Setting) => Promise<Reply>}
 */
export async function judge(entry, point, name, setting) {
  const { project, lineage } = setting;
  const timeline = timelineOf(entry, setting);
  const verdict = timeline.at(point);
  const answer = verdict?.answer ?? "unknown";
  const targets = upgrade([timeline], point, lineage);
  return {
    answer,
    headline: headline(answer, name, isTooOld(verdict, setting)),
    advice: adviceFor(answer, targets),
    reason: await reasonOf(verdict, point, setting),
    actions: linkToComparison(project.slug, lineage, point, targets.sure ?? targets.likely),
    isSilent: !verdict,
  };
}

/** @type {(answer: Answer, upgrade: Upgrade) => string} */
function adviceFor(answer, { sure, likely }) {
  if (sure && ["no", "partly"].includes(answer)) return say("answer.upgrade", { version: sure });
  if (sure) return say("answer.upgrade_to_be_sure", { version: sure });
  if (likely) return say("answer.likely_upgrade", { version: likely });
  return ["yes", "likely"].includes(answer) ? "" : say("answer.no_upgrade");
}
