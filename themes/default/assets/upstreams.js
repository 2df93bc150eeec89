// Adds to a comparison its route, and what comes from beyond the project's own notes, as src/answer/compare.rs does.

import { shiftedAdvisories } from "./advisories.js";
import { compare } from "./comparison.js";
import { routeOf } from "./lineage.js";
import { betterTarget } from "./losses.js";
import { withoutRepeats } from "./repeats.js";
import { list, say } from "./words.js";

/** @import { Action } from "./comparison.js" */
/** @import { Release } from "./lineage.js" */
/** @import { Sources } from "./bundled.js" */
/** @import { Shipped } from "./steps.js" */
/** @typedef {{name: string, url?: string, text: string, actions: Action[], regressions: Regression[], lacksNotes: boolean, inner?: Awaited<ReturnType<typeof compare>>}} Upstream */
/** @typedef {{text: string, url: string, range: string}} Regression */
/** @typedef {Parameters<typeof compare>[0]} Move */

/**
 * @param {string} project
 * @param {Release} from
 * @param {Release} to
 * @param {Sources} sources
 */
export async function compareWithUpstreams(project, from, to, sources) {
  const route = routeOf(await sources.lineageOf(project), from, to);
  const whole = await withUpstreams({ project, from, to, goesOn: false }, sources);
  // A reader who stops on the way passes through patches that the target does not follow from.
  const moves = route.map((stop, at) => ({ project, from: route[at - 1] ?? from, to: stop, goesOn: stop !== to }));
  const legs = route.length > 1 ? await Promise.all(moves.map((it) => withUpstreams(it, sources))) : [whole];
  const actions = withoutRepeats(legs.flatMap((leg) => leg.actions));
  for (const action of actions)
    action.marks = action.repeatedUpTo ? [say("compare.repeated", { version: action.repeatedUpTo })] : [];
  return {
    ...whole,
    ...(await shiftedAdvisories({ project, from, route, added: whole.added }, sources)),
    ...(await betterTarget({ project, from, to, atRisk: whole.atRisk }, sources)),
    route,
    actions,
  };
}

/**
 * @param {Move} move
 * @param {Sources} sources
 */
async function withUpstreams(move, sources) {
  const own = await compare(move, sources);
  const [start, target] = own.ends;
  const moves = (target.upstreams ?? []).flatMap((after) => {
    const before = start.upstreams?.find(([slug, , version]) => slug === after[0] && version !== after[2]);
    return before ? upstream([before, after], move, sources) : [];
  });
  const upstreams = await Promise.all(moves);
  /** @type {Action[]} */
  const actions = [...own.actions, ...upstreams.flatMap((it) => it.actions)];
  const regressions = [...own.regressions, ...upstreams.flatMap((it) => it.regressions)];
  return { ...own, actions, regressions, upstreams, support: target.support };
}

/** @type {(ends: [Shipped, Shipped], ofVendor: Move, sources: Sources) => Promise<Upstream>} */
async function upstream([before, after], { to: stop, goesOn }, sources) {
  const [project, title, version, , isInArchive] = after;
  const name = say("compare.move", { from: `${title} ${before[2]}`, to: version });
  const absent = [before, after].flatMap(([, , version, , isInArchive]) => (isInArchive ? [] : version));
  const gap = absent.length > 0 ? ` ${say("compare.lacks_notes", { versions: list(absent) })}` : "";
  const { releases } = await sources.lineageOf(project);
  const [from, to] = [before, after].map(([, , , nearest]) => releases.find((it) => it.version === nearest));
  if (!from || !to)
    return { name, text: say("compare.not_compared") + gap, lacksNotes: true, actions: [], regressions: [] };
  const inner = await compare({ project, from, to, goesOn }, sources);
  const { actions, regressions } = inner;
  const added = say("compare.count_added", { count: inner.added.length });
  const missing = say("compare.count_missing", { count: inner.missing.length });
  return {
    name,
    inner,
    lacksNotes: absent.length > 0,
    url: `compare/?${new URLSearchParams({ project, from: from.version, to: to.version })}`,
    text: say("compare.upstream_counts", { added, missing }) + gap,
    actions: actions.map((action) => ({ ...action, upstream: title, stop })),
    // Where the archive lacks the version that is shipped, it may lack the fix too.
    regressions: isInArchive ? regressions.map((it) => ({ ...it, text: `${title}: ${it.text}` })) : [],
  };
}
