// Answers a list of keys for one version, as src/cli/audit/ does.

import { thousands } from "./dom.js";
import { upgrade } from "./upgrade.js";
import { reasonOf, say, timelineOf } from "./verdicts.js";

/** @import { Advisory } from "./answers.js" */
/** @import { Found } from "./pasted.js" */
/** @import { Upgrade } from "./upgrade.js" */
/** @import { Answer, Setting, Timeline } from "./verdicts.js" */
/** @import { Point } from "./versions.js" */
/**
 * @typedef {object} Row
 * @property {string} key
 * @property {Answer} answer
 * @property {string} reason
 * @property {Upgrade} upgrade
 * @property {Timeline} [timeline] There is none for a key that the project does not know.
 * @property {Advisory} [advisory]
 * @property {boolean} [isTooOld] Whether the version is older than the vulnerability.
 */
/** @typedef {{headings: string[], rows: (Row & {cells: string[]})[], sentences: string[], target?: string}} Audit */

const HEADINGS = ["Key", "Answer", "Severity", "UpgradeTo", "Reason"];

/**
 * The worst first. With no keys, the rows are the advisories that the version lacks.
 * @type {(keys: Found[] | undefined, point: Point, setting: Setting) => Promise<Audit>}
 */
export async function audit(keys, point, setting) {
  const { answers, lineage } = setting;
  const all = await Promise.all((keys ?? (await advisories(setting))).map((it) => rowOf(it, point, setting)));
  const rows = keys ? all : all.filter((row) => !["yes", "likely"].includes(row.answer) && !row.isTooOld);
  const { worst_first, most_severe_first } = answers.manifest.for_pages;
  /** @param {Row} row */
  const severity = (row) => [...most_severe_first, null].indexOf(row.advisory?.severity ?? null);
  rows.sort(
    (a, b) =>
      worst_first.indexOf(a.answer) - worst_first.indexOf(b.answer) ||
      Number(!a.timeline) - Number(!b.timeline) ||
      severity(a) - severity(b),
  );
  const forAll = upgrade(
    rows.flatMap((row) => row.timeline ?? []),
    point,
    lineage,
  );
  const likelyLeftOut = keys ? undefined : all.filter((row) => row.answer === "likely").length;
  /** @param {Row} row */
  const cells = ({ key, answer, advisory, upgrade: { sure, likely }, reason }) => {
    return [key, answer, advisory?.severity ?? "", sure ?? (likely ? say(answers, "Probably", likely) : ""), reason];
  };
  return {
    headings: HEADINGS.map((name) => say(answers, name)),
    rows: rows.map((row) => ({ ...row, cells: cells(row) })),
    sentences: [counts(rows, point, setting, !keys), ...advice(rows, forAll, likelyLeftOut, setting)],
    target: forAll.sure ?? forAll.likely,
  };
}

/** @type {(setting: Setting) => Promise<Found[]>} */
async function advisories({ answers, project }) {
  /** @type {{slug: string, advisories: string[]}[]} */
  const projects = await answers.file(answers.manifest.releases);
  const keys = projects.find((it) => it.slug === project.slug)?.advisories ?? [];
  return keys.map((key) => ({ written: key, key }));
}

/** @type {(found: Found, point: Point, setting: Setting) => Promise<Row>} */
async function rowOf({ written, key }, point, setting) {
  const { answers, project, lineage } = setting;
  const entry = await answers.entry(key, project);
  const advisory = entry?.advisory;
  const timeline = entry && timelineOf(entry, setting);
  const verdict = timeline?.at(point);
  const known = { key: advisory?.label.toLowerCase() === written.toLowerCase() ? advisory.label : written, advisory };
  if (!timeline)
    return { ...known, answer: "unknown", reason: say(answers, "NotFound", written, "project"), upgrade: {} };
  return {
    ...known,
    timeline,
    answer: verdict?.answer ?? "unknown",
    reason: await reasonOf(verdict, point, setting),
    upgrade: upgrade([timeline], point, lineage),
    isTooOld: verdict?.sentences.at(-1)?.[0] === answers.manifest.wordings.not_yet_affected,
  };
}

/** @type {(rows: Row[], point: Point, setting: Setting, isOfAdvisories: boolean) => string} */
function counts(rows, { version, release }, { answers, project }, isOfAdvisories) {
  const subject = `${project.title} ${version}${release?.status ? ` (${release.status})` : ""}`;
  const groups = [...Map.groupBy(rows, (row) => row.answer)];
  const counts = groups.map(([answer, own]) => `${thousands(own.length)} ${answer}`).join(", ");
  if (counts) return say(answers, "Counts", subject, counts);
  return say(answers, isOfAdvisories ? "NoAdvisory" : "NoFinding", subject);
}

/** @type {(rows: Row[], forAll: Upgrade, likelyLeftOut: number | undefined, setting: Setting) => string[]} */
function advice(rows, { sure, likely }, likelyLeftOut, { answers }) {
  const open = rows.filter((row) => row.answer !== "yes");
  const fixable = open.filter((row) => row.upgrade.sure).length;
  return [
    sure && say(answers, "Upgrade", sure, thousands(fixable)),
    likely && say(answers, "LikelyUpgrade", likely),
    !sure && !likely && fixable > 0 && say(answers, "NoOneRelease"),
    open.length > fixable && say(answers, "NotFixable", thousands(open.length - fixable)),
    likelyLeftOut && say(answers, "LikelyLeftOut", thousands(likelyLeftOut)),
  ].flatMap((sentence) => sentence || []);
}
