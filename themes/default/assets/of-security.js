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
    const { rows, all, sentences } = await audit(undefined, point, setting);
    const lacking = rows.filter((it) => it.answer !== "unknown").length;
    const unsure = rows.length - lacking;
    const report = `audit/#${new URLSearchParams({ project: slug, version: point.version })}`;
    const common = {
      byKey: all.map(
        (it) =>
          /** @type {[string, typeof it.answer, string]} */ ([
            it.key,
            it.answer,
            headline(it.answer, version, it.isTooOld),
          ]),
      ),
      reason: sentences.slice(1).join(" "),
      actions: rows.length > 0 ? [link(report, say("security.report"), "onward")] : [],
    };
    if (lacking > 0) {
      const advice = unsure > 0 ? say("security.unsure", { count: unsure }) : "";
      return { ...common, answer: "no", headline: say("security.lacks", { count: lacking, version }), advice };
    }
    if (unsure > 0)
      return { ...common, answer: "likely", headline: say("security.may_lack", { count: unsure, version }) };
    return { ...common, answer: "yes", headline: say("security.lacks_none", { version }) };
  }
  return { lineage: setting.lineage, answer };
}
