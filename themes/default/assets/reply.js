// An answer for one version, as every page shows it.

import { element, link } from "./dom.js";
import { pointsOf } from "./versions.js";
import { say } from "./words.js";

/** @import { Lineage } from "./lineage.js" */
/** @import { Answer } from "./verdicts.js" */
/** @import { Point } from "./versions.js" */
/**
 * @typedef {object} Reply
 * @property {Answer | "note"} answer It chooses the colour and the icon.
 * @property {string} headline
 * @property {string} [advice]
 * @property {string} [reason]
 * @property {HTMLElement[]} [actions]
 * @property {[key: string, answer: Answer, sentence: string][]} [byKey] For a page that lists several keys.
 * @property {boolean} [isSilent] Whether the archive has no word on the version.
 */
/** @typedef {(point: Point, name: string) => Promise<Reply>} AnswerOne `name` is what the reply calls the version. */
/** @typedef {{lineage: Lineage, answer: AnswerOne}} Answerer */

/**
 * One reply for a version, or for its builds if they share their answer, and else one for each build. There is none
 * for a version that has no place among the releases.
 * @type {(lineage: Lineage, typed: string, answer: AnswerOne, title?: string) => Promise<Reply[]>}
 */
export async function forEachBuild(lineage, typed, answer, title = "") {
  /** @type {(version: string, status?: string) => string} */
  const named = (version, status) =>
    `${title} ${status ? say("common.with_status", { version, status: statusInWords(status) }) : version}`.trim();
  const points = pointsOf(lineage, typed);
  const replies = await Promise.all(points.map((it) => answer(it, named(it.version, it.release?.status))));
  /** @param {Reply} reply */
  const gist = (reply) => String([reply.answer, reply.byKey?.map(([, answer]) => answer)]);
  if (replies.length < 2 || replies.some((it) => gist(it) !== gist(replies[0]))) return replies;
  const shared = await answer(points[points.length - 1], named(typed));
  return [{ ...shared, reason: `${say("answer.same_in_builds", { version: typed })} ${shared.reason ?? ""}` }];
}

/** @param {string} status */
export const statusInWords = (status) =>
  ({ yanked: say("status.yanked"), draft: say("status.draft"), unreleased: say("status.unreleased") })[status];

/**
 * A link to the comparison of two releases. There is none from or to a version that the archive lacks.
 * @type {(project: string, lineage: Lineage, start: Point, to: string | undefined) => HTMLElement[]}
 */
export function linkToComparison(project, { releases }, { release }, to) {
  if (!release || !to || !releases.some((it) => it.version === to)) return [];
  const move = new URLSearchParams({ project, from: release.version, to });
  return [link(`compare/?${move}`, say("mine.compare", { version: to }), "onward")];
}

/** @param {Reply} reply */
export function asElement({ answer, headline, advice, reason, actions = [] }) {
  const details = [reason, ...actions].flatMap((it) => (it ? [" ", it] : []));
  return element(
    "span",
    { class: `verdict ${answer}` },
    [headline, advice].filter(Boolean).join(" "),
    details.length > 0 && element("small", {}, ...details),
  );
}
