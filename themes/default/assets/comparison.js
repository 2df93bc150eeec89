// Gathers the difference between two releases. What a move does to a change is looked up, in the table of changes and
// in the rules that src/site/data/rules.rs writes.

import { imageChanges, movedVersions } from "./contents.js";
import { byRelease, lineOf } from "./lineage.js";
import { valueAt } from "./runs.js";
import { changesOf, readStep } from "./steps.js";

/** @import { Sources } from "./bundled.js" */
/** @import { Release } from "./lineage.js" */
/** @import { Runs } from "./runs.js" */
/** @import { Change, PackedAction, Step } from "./steps.js" */
/** @import { Layout } from "./table.js" */
/**
 * @typedef {object} Placed
 * @property {Release} release
 * @property {Release} stop The release of the route before which a reader must see it.
 * @property {Change} [change]
 * @property {string} [upstream] The title of the project that it comes from.
 * @property {string} [repeatedUpTo]
 * @property {string[]} [marks]
 */
/** @typedef {PackedAction & Placed} Action */
/**
 * @typedef {object} Advisory
 * @property {string} label
 * @property {string} url
 * @property {string} title
 * @property {Release} release The one that fixes or opens it.
 * @property {string} where That release in words.
 * @property {string} place Where a reader can see that.
 * @property {string[]} marks
 * @property {Change} [change]
 */
/**
 * @typedef {object} Tables
 * @property {[fate: string | null, marks: string[], isNews: boolean, isLoss: boolean][][]} outcomes
 * @property {[shift: string | null, doubt: string | null, isLoss: boolean][][]} shifts
 * @property {boolean[]} hasTheFix By the number of an exposure.
 * @property {[name: string, label: string, title: string][]} categories
 * @property {number} longGroup
 * @property {string} baseUrl
 */
/** @typedef {[text: string, url: string, Runs<string | null>]} Course A regression, with its range where a release has it. */
/** @typedef {Layout & Tables} Rules */
/** @typedef {Awaited<ReturnType<typeof import("./upstreams.js").compareWithUpstreams>>} Comparison */

/**
 * If the move `goesOn`, its target is only a stop.
 * @param {{project: string, from: Release, to: Release, goesOn: boolean}} move
 * @param {Sources} sources
 */
export async function compare({ project, from, to, goesOn }, { load, lineageOf }) {
  const { releases, hasRegressions } = await lineageOf(project);
  /** @param {Release[]} releases */
  const read = (releases) => Promise.all(releases.map((release) => readStep(project, release, load)));
  const between = releases.slice(from.place + 1, goesOn ? to.place + 1 : to.place);
  /** @type {[Rules, Step[], Step[], Step[], Step[], Course[]]} */
  const [rules, left, gained, ends, stops, courses] = await Promise.all([
    load("compare/_rules.json"),
    read(ancestorsOfOnly(from, to)),
    read(ancestorsOfOnly(to, from)),
    read([from, to]),
    read(between.filter((it) => it.isRequiredStop)),
    hasRegressions ? load(`compare/${project}/_regressions.json`) : [],
  ]);
  const [ofLeft, ofGained] = await Promise.all(
    [left, gained].map((steps) => Promise.all(steps.map((step) => changesOf(step, rules, load)))),
  );

  const bySlug = new Map(releases.map((it) => [it.slug, it.version]));
  /** @type {(candidates: Change[], wanted: string) => Change[]} */
  const withFate = (candidates, wanted) => {
    const found = new Map();
    // The candidates come newest first, so the oldest line of each is the one that stays.
    const lines = new Map(candidates.filter((it) => it.isListed).map((it) => [it.id, it.url]));
    for (const change of candidates) {
      const [fate, marks, isNews] = rules.outcomes[valueAt(change.presences, from)][valueAt(change.presences, to)];
      if (fate !== wanted || found.has(change.id)) continue;
      const line = lines.get(change.id) ?? change.url;
      found.set(change.id, { ...change, marks, isNews, listing: [bySlug.get(line.split("/")[2]), line] });
    }
    return [...found.values()];
  };
  /** @param {Step[]} steps */
  const oldestFirst = (steps) => steps.toSorted(byRelease).map((step) => step.release);

  const brought = [...ofGained.flatMap((it) => it.brought), ...ofLeft.flatMap((it) => it.withEvent)];
  const lost = [
    ...ofLeft.flatMap((it) => it.brought),
    ...ofGained.flatMap((it) => it.withEvent),
    ...brought.flatMap((change) => change.undoes ?? []),
  ];
  const added = withFate(brought, "added");
  const news = added.filter((change) => change.isNews);
  const own = ownActions({ between: stops, gained, target: from === to ? [] : [ends[1]] });
  const ofChanges = news.flatMap((change) =>
    change.action ? { ...change.action, url: change.url, release: change.release, change } : [],
  );
  return {
    added,
    missing: withFate(lost, "missing"),
    unconfirmed: withFate(lost, "unconfirmed"),
    reverted: withFate(lost, "reverted"),
    actions: [...own, ...ofChanges]
      .sort((a, b) => byRelease(a, b) || a.rank - b.rank)
      .map((action) => ({ ...action, stop: to })),
    regressions: courses.flatMap(([text, url, ranges]) => {
      const range = valueAt(ranges, to);
      return range && !valueAt(ranges, from) ? { text, url, range } : [];
    }),
    atRisk: [...new Map(lost.map((change) => [change.id, change.presences])).values()],
    gaps: gapsOnOneWay(left, gained),
    tagOnly: oldestFirst([...left, ...gained]).flatMap((it) => (it.isTagOnly ? it.version : [])),
    guesses: oldestFirst([...left, ...gained]).flatMap((it) => (it.entersByGuess ? it.version : [])),
    inProse: gained
      .filter((step) => step.release.isOnlyProse)
      .sort(byRelease)
      .map(({ release, page }) => ({ version: release.version, url: page })),
    isYanked: to.status === "yanked",
    bundled: movedVersions(left, gained, ends),
    ...imageChanges(left, gained),
    longGroup: rules.longGroup,
    baseUrl: rules.baseUrl,
    ends,
  };
}

/**
 * Those of prose and of metadata. Each names the scope in which it counts.
 * @type {(stepsByScope: Record<string, Step[]>) => Omit<Action, "stop">[]}
 */
function ownActions(stepsByScope) {
  return Object.entries(stepsByScope).flatMap(([scope, steps]) =>
    steps.flatMap(({ release, actions = [] }) =>
      actions.flatMap((it) => (it.scope === scope ? { ...it, release } : [])),
    ),
  );
}

/**
 * The releases that `ours` follows from and `theirs` does not, newest first.
 * @param {Release} ours
 * @param {Release} theirs
 */
function ancestorsOfOnly(ours, theirs) {
  const shared = new Set(lineOf(theirs));
  return lineOf(ours).filter((release) => !shared.has(release));
}

/**
 * @param {Step[]} left
 * @param {Step[]} gained
 */
function gapsOnOneWay(left, gained) {
  const [back, on] = [left, gained].map((steps) => new Set(steps.map((step) => step.release.gap)));
  const releases = [...left, ...gained].map((step) => step.release);
  const afterGaps = releases.filter(({ gap }) => gap && back.has(gap) !== on.has(gap));
  return [...new Set(afterGaps.sort((a, b) => a.gapRank - b.gapRank).map((release) => release.gap))];
}
