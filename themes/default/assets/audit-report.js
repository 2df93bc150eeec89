// Answers a list of keys for one version, as src/cli/audit/ does.

import { statusInWords } from "./reply.js";
import { upgrade } from "./upgrade.js";
import { isTooOld, reasonOf, timelineOf } from "./verdicts.js";
import { say } from "./words.js";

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
/** @typedef {{headings: string[], rows: (Row & {cells: string[]})[], all: Row[], advice: string[], sentences: string[], target?: string}} Audit `all` has the rows that are left out too. */

const HEADINGS = [
  say("audit.key"),
  say("audit.answer"),
  say("label.severity"),
  say("audit.upgrade_to"),
  say("audit.reason"),
];
const ANSWERS = {
  yes: say("short_answer.yes"),
  likely: say("short_answer.likely"),
  partly: say("short_answer.partly"),
  no: say("short_answer.no"),
  unknown: say("short_answer.unknown"),
};
/** @type {Record<string, string>} */
const SEVERITIES = {
  critical: say("severity.critical"),
  high: say("severity.high"),
  medium: say("severity.medium"),
  low: say("severity.low"),
};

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
    return [
      key,
      ANSWERS[answer],
      SEVERITIES[advisory?.severity ?? ""] ?? "",
      sure ?? (likely ? say("audit.probably", { version: likely }) : ""),
      reason,
    ];
  };
  return {
    headings: HEADINGS,
    all,
    rows: rows.map((row) => ({ ...row, cells: cells(row) })),
    advice: advice(rows, forAll),
    sentences: [
      counts(rows, point, setting, !keys),
      ...advice(rows, forAll),
      ...(likelyLeftOut ? [say("audit.likely_left_out", { count: likelyLeftOut })] : []),
    ],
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
    return { ...known, answer: "unknown", reason: say("answer.key_not_in_project", { key: written }), upgrade: {} };
  return {
    ...known,
    timeline,
    answer: verdict?.answer ?? "unknown",
    reason: await reasonOf(verdict, point, setting),
    upgrade: upgrade([timeline], point, lineage),
    isTooOld: isTooOld(verdict, setting),
  };
}

/** @type {(rows: Row[], point: Point, setting: Setting, isOfAdvisories: boolean) => string} */
function counts(rows, { version: own, release }, { project }, isOfAdvisories) {
  const status = release?.status && statusInWords(release.status);
  const version = `${project.title} ${status ? say("common.with_status", { version: own, status }) : own}`;
  /** @param {number} count */
  const counted = (count) => ({
    yes: say("audit.count_yes", { count }),
    likely: say("audit.count_likely", { count }),
    partly: say("audit.count_partly", { count }),
    no: say("audit.count_no", { count }),
    unknown: say("audit.count_unknown", { count }),
  });
  const groups = [...Map.groupBy(rows, (row) => row.answer)];
  const counts = groups.map(([answer, own]) => counted(own.length)[answer]).join(", ");
  if (counts) return say("audit.counts", { version, counts });
  return isOfAdvisories ? say("audit.no_advisory", { version }) : say("audit.no_finding");
}

/** @type {(rows: Row[], forAll: Upgrade) => string[]} */
function advice(rows, { sure, likely }) {
  const open = rows.filter((row) => row.answer !== "yes");
  const fixable = open.filter((row) => row.upgrade.sure).length;
  return [
    sure && say("audit.upgrade", { version: sure, count: fixable }),
    likely && say("audit.likely_upgrade", { version: likely }),
    !sure && !likely && fixable > 0 && say("audit.no_one_release"),
    open.length > fixable && say("audit.not_fixable", { count: open.length - fixable }),
  ].flatMap((sentence) => sentence || []);
}
