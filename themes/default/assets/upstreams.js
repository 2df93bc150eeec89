// Adds to a comparison what comes from beyond the project's own notes, as src/answer/upstreams.rs does.

import { shiftedAdvisories } from "./advisories.js";
import { compare } from "./comparison.js";
import { count } from "./dom.js";

/** @import { Action, Say } from "./comparison.js" */
/** @import { Release } from "./lineage.js" */
/** @import { Sources } from "./route.js" */
/** @import { Shipped } from "./steps.js" */
/** @typedef {{name: string, url?: string, text: string, actions: Action[]}} Upstream */

/**
 * @param {string} project
 * @param {Release} from
 * @param {Release} to
 * @param {Sources} sources
 */
export async function compareWithUpstreams(project, from, to, sources) {
  const { releases } = await sources.lineageOf(project);
  const own = await compare(project, from, to, sources.load, releases);
  const [start, target] = own.ends;
  const moves = (target.upstreams ?? []).flatMap((after) => {
    const before = start.upstreams?.find(([slug, , version]) => slug === after[0] && version !== after[2]);
    return before ? upstream(before, after, sources, own.say) : [];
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

/** @type {(before: Shipped, after: Shipped, sources: Sources, say: Say) => Promise<Upstream>} */
async function upstream(before, after, { load, lineageOf }, say) {
  const [project, title, version] = after;
  const name = say("Move", `${title} ${before[2]}`, version);
  const absent = [before, after].flatMap(([, , version, , isInArchive]) => (isInArchive ? [] : version));
  const gap = absent.length > 0 ? ` ${say("LacksNotes", absent.join(" and "))}` : "";
  const { releases } = await lineageOf(project);
  const [from, to] = [before, after].map(([, , , nearest]) => releases.find((it) => it.version === nearest));
  if (!from || !to) return { name, text: say("NotCompared") + gap, actions: [] };
  const { added, missing, actions } = await compare(project, from, to, load, releases);
  return {
    name,
    url: `compare/?${new URLSearchParams({ project, from: from.version, to: to.version })}`,
    text: say("UpstreamCounts", count(added.length, "change"), missing.length.toLocaleString("en")) + gap,
    actions: actions.map((action) => ({ ...action, upstream: title })),
  };
}
