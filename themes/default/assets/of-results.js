// Says of each search result whether the reader's own version has it.

import { Answers } from "./answers.js";
import { element } from "./dom.js";
import { remembering } from "./files.js";
import { mine } from "./mine.js";
import { asElement, forEachBuild } from "./reply.js";
import { judge, settingOf } from "./verdicts.js";
import { say } from "./words.js";

/** @import { Reply } from "./reply.js" */
/** @import { Row } from "./table.js" */

/**
 * An issue is known by its key, and a change by its pull request. A change with none has no answer of its own.
 * @param {Row} row
 */
function keyOf({ kind, name, pullRequest }) {
  if (kind === "issue") return name;
  const repository = pullRequest?.[1].replace(/^\w+:\/\/|(\/-)?\/[\w-]+\/\d+$/g, "");
  return pullRequest && repository + pullRequest[0];
}

/**
 * A change may be a feature, so its words do not speak of a fix.
 * @type {(version: string) => Record<string, string>}
 */
const ofChange = (version) => ({
  yes: say("search.has_yes", { version }),
  likely: say("search.has_likely", { version }),
  partly: say("search.has_partly", { version }),
  no: say("search.has_no", { version }),
  unknown: say("search.has_unknown", { version }),
});

/**
 * Adds the answers to the elements of the results. The first result's is large, if it is an issue.
 * @type {(rows: Row[], elements: HTMLElement[]) => Promise<void>}
 */
export async function answerResults(rows, elements) {
  if (mine().size === 0) return;
  const answers = await Answers.open();
  const { projects } = answers.manifest;
  const settings = remembering((slug) => settingOf(answers, answers.project(slug)));
  /** @type {(row: Row) => Promise<Reply[]>} */
  async function repliesOf(row) {
    const key = keyOf(row)?.toLowerCase();
    // A bare number means another change in each project.
    const meant = projects.filter(
      (it) => mine().has(it.slug) && (!/^[#!]/.test(key ?? "") || [it.name, ""].includes(row.project)),
    );
    const each = meant.map(async (project) => {
      const entry = key && (await answers.entry(key, project));
      if (!entry) return [];
      const setting = await settings(project.slug);
      const [version, title] = [mine().get(project.slug)?.version ?? "", projects.length > 1 ? project.title : ""];
      /** @type {import("./reply.js").AnswerOne} */
      const answer = async (point, name) => {
        const reply = await judge(entry, point, name, setting);
        return row.kind === "issue" ? reply : { ...reply, headline: ofChange(name)[reply.answer] };
      };
      return forEachBuild(setting.lineage, version, answer, title);
    });
    return (await Promise.all(each)).flat();
  }
  for (const [at, replies] of (await Promise.all(rows.map(repliesOf))).entries()) {
    for (const reply of replies) {
      const isLarge = at === 0 && rows[at].kind === "issue";
      const shown = isLarge ? asElement(reply) : element("span", { class: `tag ${reply.answer}` }, reply.headline);
      shown.dataset.answer = reply.answer;
      if (isLarge) elements[at].querySelector(".meta")?.before(shown);
      else elements[at].querySelector(".meta")?.prepend(shown);
    }
  }
}
