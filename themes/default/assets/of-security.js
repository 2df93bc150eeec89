// "Which security fixes does my version lack?" on the security page.

import { Answers } from "./answers.js";
import { audit } from "./audit-report.js";
import { link } from "./dom.js";
import { headline, settingOf } from "./verdicts.js";
import { say } from "./words.js";

/** @type {(slug: string) => Promise<import("./reply.js").Answerer>} */
export async function answerer(slug) {
  const answers = await Answers.open();
  const setting = await settingOf(answers, answers.project(slug));
  /** @type {import("./reply.js").AnswerOne} */
  async function answer(point, version) {
    const { rows, all, advice, target } = await audit(undefined, point, setting);
    const lacking = rows.filter((it) => it.answer !== "unknown").length;
    const unsure = rows.length - lacking;
    const report = `audit/#${new URLSearchParams({ project: slug, version: point.version })}`;
    const doubt = lacking > 0 && unsure > 0 ? [say("security.unsure", { count: unsure })] : [];
    /** @type {Omit<import("./reply.js").Reply, "answer" | "headline">} */
    const details = {
      byKey: all.map((it) => [it.key, it.answer, headline(it.answer, version, it.isTooOld)]),
      advice: target && advice[0],
      reason: [...doubt, ...advice.slice(target ? 1 : 0)].join(" "),
      actions: rows.length > 0 ? [link(report, say("security.report"), "onward")] : [],
    };
    if (lacking > 0) return { ...details, answer: "no", headline: say("security.lacks", { count: lacking, version }) };
    if (unsure > 0)
      return { ...details, answer: "likely", headline: say("security.may_lack", { count: unsure, version }) };
    return { ...details, answer: "yes", headline: say("security.lacks_none", { version }) };
  }
  return { lineage: setting.lineage, answer };
}
