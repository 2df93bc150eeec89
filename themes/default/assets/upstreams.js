// Adds to a comparison what comes from beyond the project's own notes, as src/answer/upstreams.rs does.

import { shiftedAdvisories } from "./advisories.js";
import { compare } from "./comparison.js";
import { count } from "./dom.js";

/** @import { Action, Shipped, Step } from "./comparison.js" */
/** @import { Release } from "./lineage.js" */
/** @import { Sources } from "./route.js" */
/** @typedef {{name: string, url?: string, text: string, actions: Action[]}} Upstream */

/**
 * @param {string} project
 * @param {Release} from
 * @param {Release} to
 * @param {Sources} sources
 */
export async function compareWithUpstreams(project, from, to, sources) {
  const { load, releasesOf } = sources;
  const releases = await releasesOf(project);
  const [own, ...steps] = await Promise.all([
    compare(project, from, to, load, releases),
    ...[from, to].map((release) => load(`compare/${project}/${release.slug}.json`)),
  ]);
  /** @type {Step[]} */
  const [start, target] = steps;
  const moves = (target.upstreams ?? []).flatMap((after) => {
    const before = start.upstreams?.find(([slug, , version]) => slug === after[0] && version !== after[2]);
    return before ? upstream(before, after, sources) : [];
  });
  const upstreams = await Promise.all(moves);
  return {
    ...own,
    ...(await shiftedAdvisories({ project, from, to, added: own.added }, sources)),
    actions: [...own.actions, ...upstreams.flatMap((it) => it.actions)],
    upstreams,
    support: target.support,
  };
}

/** @type {(before: Shipped, after: Shipped, sources: Sources) => Promise<Upstream>} */
async function upstream(before, after, { load, releasesOf }) {
  const [project, title, version] = after;
  const name = `${title} ${before[2]} to ${version}`;
  const absent = [before, after].flatMap(([, , version, , isInArchive]) => (isInArchive ? [] : version));
  const gap = absent.length > 0 ? ` This archive lacks the notes of ${absent.join(" and ")}.` : "";
  const releases = await releasesOf(project);
  const [from, to] = [before, after].map(([, , , nearest]) => releases.find((it) => it.version === nearest));
  if (!from || !to) return { name, text: `not compared.${gap}`, actions: [] };
  const { added, missing, actions } = await compare(project, from, to, load, releases);
  return {
    name,
    url: `compare/?${new URLSearchParams({ project, from: from.version, to: to.version })}`,
    text: `${count(added.length, "change")} added, ${missing.length.toLocaleString("en")} missing.${gap}`,
    actions: actions.map((action) => ({ ...action, upstream: title })),
  };
}
