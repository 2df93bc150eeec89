// Answers a search for a key and a version, in each project that has both, as src/cli/has/mod.rs does.

import { judge, reply, SOURCES, unpackVerdicts } from "./verdicts.js";
import { findRelease, severalBuilds } from "./versions.js";

/** @import { Question } from "./engine.js" */
/** @import { Shards } from "./shards.js" */
/** @import { Row } from "./table.js" */
/** @import { OfProject, Reply } from "./verdicts.js" */
/** @typedef {Reply & {key: string, url: string, project?: string}} KeyReply */

/** @type {(shards: Shards, results: Row[], question: Question) => Promise<KeyReply[]>} */
export async function replies(shards, results, question) {
  const issues = results.filter((row) => row.kind === "issue");
  const each = issues.map(async (row) => {
    const own = await ofIssue(shards, row, question);
    return own.map((it) => ({ ...it, key: row.name, url: row.url }));
  });
  return (await Promise.all(each)).flat();
}

/** @type {(shards: Shards, row: Row, question: Question) => Promise<(Reply & {project?: string})[]>} */
async function ofIssue(shards, { name: key, names, details }, { version, projects }) {
  const { typed } = version.term;
  /** @type {OfProject[]} */
  const all = details[0];
  const meant = all.filter(([id]) => projects.length === 0 || projects.includes(names[id][0].toLowerCase()));
  const loading = meant.map(async (packed) => {
    const [project, slug] = names[packed[0]];
    const [lineage, wordings] = await Promise.all([SOURCES.lineageOf(slug), shards.file(shards.manifest.wordings)]);
    const verdicts = unpackVerdicts(packed, names, wordings);
    return { project, slug, lineage, verdicts, release: findRelease(lineage, typed) };
  });
  const known = await Promise.all(loading);
  const builds = known.map((it) => severalBuilds(it.lineage, typed)).find(Boolean);

  // The very version comes before a build of it. One with no notes is judged only if it cannot be another project's.
  const having = known.filter((it) => it.release);
  const exact = having.filter((it) => !it.release?.buildOf || typed.includes("+"));
  const mayBeAbsent = !builds && (!version.isFound || projects.length > 0);
  const judged = [exact, having, mayBeAbsent ? known : []].find((it) => it.length > 0) ?? [];
  const each = judged.map(async ({ project, slug, lineage, verdicts }) => {
    const found = await judge(verdicts, slug, lineage, typed);
    return found ? [{ ...found, project }] : [];
  });
  const found = (await Promise.all(each)).flat();
  if (found.length > 0) return found;
  const isElsewhere = version.isFound && `No project whose notes name ${key} has that release.`;
  return [reply("unknown", typed, builds || isElsewhere || `Version ${typed} is not in this archive.`)];
}
