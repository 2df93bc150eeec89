// Gathers the difference between two releases. What a move does to a change is looked up, in the data that
// src/site/render/comparison.rs writes.

import { imageChanges, movedVersions } from "./contents.js";
import { byRelease, lineOf } from "./lineage.js";
import { valueAt } from "./runs.js";

/** @import { Release } from "./lineage.js" */
/** @import { Runs } from "./runs.js" */
/**
 * @typedef {object} Change
 * @property {Release} release The one that brings it.
 * @property {string} url
 * @property {string} text
 * @property {string | null} category
 * @property {boolean} isSecurity
 * @property {string[]} components
 * @property {[label: string, url: string][]} issues
 * @property {[label: string, url: string | null] | null} pullRequest
 * @property {Change | null} undoes What a reader loses by it.
 * @property {Runs<number>} presences
 * @property {{rank: number, name: string, title: string}} filedUnder
 * @property {string} identity The same for each release that lists the change.
 * @property {PackedAction | null} action
 * @property {string[]} advisories The labels of those that it fixes.
 * @property {string[]} [marks]
 * @property {boolean} [isNews] Whether it takes effect with this move.
 */
/** @typedef {{kind: string, rank: number, url: string, title: string | null, parts: string[], html: string}} PackedAction */
/** @typedef {PackedAction & {release: Release, change?: Change, upstream?: string}} Action */
/**
 * @typedef {object} Advisory
 * @property {string} label
 * @property {string} url
 * @property {string} title
 * @property {Release} release The one that fixes or opens it.
 * @property {string} place Where a reader can see that.
 * @property {string[]} marks
 * @property {Change} [change]
 */
/** @typedef {[project: string, title: string, version: string, nearest: string | null, isInArchive: number]} Shipped */
/**
 * @typedef {object} Rules
 * @property {{fate: string | null, marks: string[], is_news: boolean}[][]} outcomes
 * @property {{shift: string | null, doubt: string | null}[][]} shifts
 * @property {[name: string, title: string][]} categories
 * @property {number} long_group
 * @property {string} base_url
 */
/**
 * @typedef {object} Step What one release adds to its parent.
 * @property {Release} release
 * @property {any[][]} changes
 * @property {any[][]} [unlisted]
 * @property {any[][]} [with_event]
 * @property {PackedAction[]} [actions]
 * @property {[name: string, from: string | null, to: string | null][]} [dependencies]
 * @property {Record<string, string>} bundled
 * @property {Shipped[]} [upstreams]
 * @property {[sentence: string, date: string | null]} [support]
 * @property {[name: string, status: string, count: number][]} images
 */
/** @typedef {Awaited<ReturnType<typeof import("./upstreams.js").compareWithUpstreams>>} Comparison */

/**
 * @param {string} project
 * @param {Release} from
 * @param {Release} to
 * @param {(path: string) => Promise<any>} load
 * @param {Release[]} releases All of the project, oldest first.
 */
export async function compare(project, from, to, load, releases) {
  /** @type {(release: Release) => Promise<Step>} */
  const readStep = async (release) => ({ release, ...(await load(`compare/${project}/${release.slug}.json`)) });
  /** @param {Release[]} releases */
  const read = (releases) => Promise.all(releases.map(readStep));
  const between = releases.slice(releases.indexOf(from) + 1, releases.indexOf(to));
  /** @type {[Rules, Step[], Step[], Step[], Step[]]} */
  const [rules, left, gained, ends, stops] = await Promise.all([
    load("compare/_rules.json"),
    read(ancestorsOfOnly(from, to)),
    read(ancestorsOfOnly(to, from)),
    read([from, to]),
    read(between.filter((it) => it.isRequiredStop)),
  ]);

  /** @type {(candidates: Change[], wanted: string) => Change[]} */
  const withFate = (candidates, wanted) => {
    const found = new Map();
    for (const change of candidates) {
      const [start, target] = [valueAt(change.presences, from), valueAt(change.presences, to)];
      const { fate, marks, is_news } = rules.outcomes[start][target];
      if (fate !== wanted || found.has(change.identity)) continue;
      found.set(change.identity, { ...change, marks, isNews: is_news });
    }
    return [...found.values()];
  };
  /** @param {Release} release */
  const pageOf = (release) => `releases/${project}/${release.slug}/`;
  /** @param {Step[]} steps */
  const broughtBy = (steps) =>
    steps.flatMap(({ release, changes, unlisted = [] }) => [
      ...changes.map((packed) => unpack(packed, release, `${pageOf(release)}#`, rules)),
      ...unlisted.map((packed) => unpack(packed, release, "", rules)),
    ]);
  /** @param {Step[]} steps */
  const withEventIn = (steps) =>
    steps.flatMap(({ release, with_event = [] }) => with_event.map((packed) => unpack(packed, release, "", rules)));
  /** @param {Step[]} steps */
  const oldestFirst = (steps) => steps.toSorted(byRelease).map((step) => step.release);

  const brought = [...broughtBy(gained), ...withEventIn(left)];
  const lost = [...broughtBy(left), ...withEventIn(gained), ...brought.flatMap((change) => change.undoes ?? [])];
  const added = withFate(brought, "added");
  const news = added.filter((change) => change.isNews);
  const own = ownActions(gained, stops, from === to ? [] : [ends[1]]).sort(byRelease);
  const ofChanges = news.flatMap((change) =>
    change.action ? { ...change.action, release: change.release, change } : [],
  );
  return {
    added,
    missing: withFate(lost, "missing"),
    unconfirmed: withFate(lost, "unconfirmed"),
    reverted: withFate(lost, "reverted"),
    actions: [...withoutRepeats(own), ...ofChanges].sort((a, b) => byRelease(a, b) || a.rank - b.rank),
    gaps: gapsOnOneWay(left, gained),
    tagOnly: oldestFirst([...left, ...gained]).flatMap((it) => (it.isTagOnly ? it.version : [])),
    guesses: oldestFirst([...left, ...gained]).flatMap((it) => (it.entersByGuess ? it.version : [])),
    inProse: oldestFirst(gained).flatMap((it) => (it.isOnlyProse ? { version: it.version, url: pageOf(it) } : [])),
    isYanked: to.status === "yanked",
    bundled: movedVersions(left, gained, ends),
    ...imageChanges(left, gained),
    longGroup: rules.long_group,
    baseUrl: rules.base_url,
  };
}

/**
 * Those of prose and of metadata. A known issue matters only in the target.
 * @param {Step[]} gained
 * @param {Step[]} stops
 * @param {Step[]} target
 */
function ownActions(gained, stops, target) {
  /** @type {(steps: Step[]) => Action[]} */
  const of = (steps) => steps.flatMap(({ release, actions = [] }) => actions.map((it) => ({ ...it, release })));
  return [
    ...of(stops).filter((it) => it.kind === "required"),
    ...of(gained).filter((it) => it.kind !== "required" && it.kind !== "known-issue"),
    ...of(target).filter((it) => it.kind === "known-issue"),
  ];
}

/** @param {Action[]} actions */
function withoutRepeats(actions) {
  const byText = Map.groupBy(actions, (it) => (it.kind === "required" ? it : it.parts.join("\n")));
  return [...byText.values()].map(([first]) => first);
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

/** @type {(packed: any[], release: Release, page: string, rules: Rules) => Change} */
function unpack(packed, release, page, rules) {
  const [place, text, category, security, components, issues, pullRequest, ...decisions] = packed;
  const [reverts, undoes, presences, rank, identity, action, advisories] = decisions;
  const [name, title] = rules.categories[rank];
  return {
    release,
    url: page + place,
    text,
    category,
    isSecurity: security === 1,
    components,
    issues,
    pullRequest,
    undoes: undoes === 1 ? unpack(reverts, release, "", rules) : null,
    presences,
    filedUnder: { rank, name, title },
    identity: identity || page + place,
    action,
    advisories,
  };
}
