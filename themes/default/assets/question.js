// Answers a search for a key and a version, in each project that has both, as src/cli/ask/reply.rs does.

import { Answers } from "./answers.js";
import { element, link } from "./dom.js";
import { asElement, forEachBuild } from "./reply.js";
import { headline, judge, settingOf } from "./verdicts.js";
import { havingVersion } from "./versions.js";
import { say } from "./words.js";

/** @import { Question } from "./engine.js" */
/** @import { Reply } from "./reply.js" */
/** @import { Row } from "./table.js" */
/** @typedef {Reply & {key: string, url: string, project?: string}} KeyReply */

/** @type {(results: Row[], question: Question) => Promise<KeyReply[]>} */
export async function replies(results, question) {
  const issues = results.filter((row) => row.kind === "issue");
  if (issues.length === 0) return [];
  const answers = await Answers.open();
  const each = issues.map(async ({ name: key, url }) => {
    return (await ofIssue(answers, key, question)).map((it) => ({ ...it, key, url }));
  });
  return (await Promise.all(each)).flat();
}

/** @type {(answers: Answers, key: string, question: Question) => Promise<(Reply & {project?: string})[]>} */
async function ofIssue(answers, key, { version, projects }) {
  const { typed } = version.term;
  const meant = answers.manifest.projects.filter(
    (it) => projects.length === 0 || projects.includes(it.name.toLowerCase()),
  );
  const loading = meant.map(async (project) => {
    const entry = await answers.entry(key.toLowerCase(), project);
    if (!entry) return [];
    const setting = await settingOf(answers, project);
    return { entry, setting, lineage: setting.lineage };
  });
  const known = (await Promise.all(loading)).flat();

  // A version with no notes is judged only if it cannot be another project's.
  const having = havingVersion(known, typed);
  const mayBeAbsent = !version.isFound || projects.length > 0;
  const each = (having.length === 0 && mayBeAbsent ? known : having).map(async ({ entry, setting, lineage }) => {
    const title = answers.manifest.projects.length > 1 ? setting.project.title : "";
    const found = await forEachBuild(lineage, typed, (point, name) => judge(entry, point, name, setting), title);
    return found.map((it) => ({ ...it, project: it.isSilent ? undefined : setting.project.name }));
  });
  const placed = (await Promise.all(each)).flat();
  const found = placed.filter((it) => placed.length === 1 || !it.isSilent);
  if (found.length > 0) return found;
  const reason = version.isFound
    ? say("answer.other_project", { key })
    : say("answer.version_not_in_archive", { version: typed });
  return [{ answer: "unknown", headline: headline("unknown", typed), reason }];
}

/** @param {KeyReply} reply */
export function replyElement(reply) {
  const verdict = asElement(reply);
  verdict.prepend(link(reply.url, reply.key), ": ");
  return element("p", { class: "reply", "data-answer": reply.answer }, verdict);
}
