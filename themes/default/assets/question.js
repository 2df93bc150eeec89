// Answers a search for a key and a version, in each project that has both, as src/cli/ask/reply.rs does.

import { Answers } from "./answers.js";
import { judge, reply, say, settingOf } from "./verdicts.js";
import { findRelease, severalBuilds } from "./versions.js";

/** @import { Question } from "./engine.js" */
/** @import { Row } from "./table.js" */
/** @import { Reply } from "./verdicts.js" */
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
    return { entry, setting, release: findRelease(setting.lineage, typed) };
  });
  const known = (await Promise.all(loading)).flat();
  const builds = known.map((it) => severalBuilds(it.setting.lineage, typed)).find(Boolean);

  // The very version comes before a build of it. One with no notes is judged only if it cannot be another project's.
  const having = known.filter((it) => it.release);
  const exact = having.filter((it) => !it.release?.buildOf || typed.includes("+"));
  const mayBeAbsent = !builds && (!version.isFound || projects.length > 0);
  const judged = [exact, having, mayBeAbsent ? known : []].find((it) => it.length > 0) ?? [];
  const each = judged.map(async ({ entry, setting }) => {
    const found = await judge(entry, typed, setting);
    return found ? [{ ...found, project: found.isSilent ? undefined : setting.project.name }] : [];
  });
  const placed = (await Promise.all(each)).flat();
  const found = placed.filter((it) => placed.length === 1 || !it.isSilent);
  if (found.length > 0) return found;
  const isElsewhere = version.isFound && `No project whose notes name ${key} has that release.`;
  return [reply("unknown", typed, builds || isElsewhere || say(answers, "NotInArchive", typed))];
}
