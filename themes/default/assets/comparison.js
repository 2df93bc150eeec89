// Gathers the difference between two releases. What a move does to a change is looked up, in the data that
// src/render/data.rs writes.

import { byCodePoint } from "./files.js";
import { lineOf, lookingUpAt } from "./timeline.js";

/** @import { Release } from "./lineage.js" */
/** @import { Timeline } from "./timeline.js" */
/**
 * @typedef {object} Change
 * @property {string} url
 * @property {string} text
 * @property {string | null} category
 * @property {boolean} isSecurity
 * @property {string[]} components
 * @property {[label: string, url: string][]} issues
 * @property {[label: string, url: string | null] | null} pullRequest
 * @property {Change | null} undoes What a reader loses by it.
 * @property {Timeline<number>} holdings
 * @property {{rank: number, name: string}} group
 * @property {number} rank Its place in the group.
 * @property {string} identity The same for each release that lists the change.
 * @property {string[]} [marks]
 */
/** @typedef {{outcomes: {fate: string | null, marks: string[]}[][], groups: (string | null)[]}} Rules */
/**
 * @typedef {object} Step What one release adds to its parent.
 * @property {Release} release
 * @property {any[][]} changes
 * @property {Record<string, string>} bundled
 * @property {[name: string, status: string, count: number][]} images
 */
/** @typedef {Awaited<ReturnType<typeof compare>>} Comparison */

/**
 * @param {string} project
 * @param {Release} from
 * @param {Release} to
 * @param {(path: string) => Promise<any>} load
 */
export async function compare(project, from, to, load) {
  /** @type {(release: Release) => Promise<Step>} */
  const readStep = async (release) => ({ release, ...(await load(`compare/${project}/${release.slug}.json`)) });
  /** @param {Release[]} releases */
  const read = (releases) => Promise.all(releases.map(readStep));
  /** @type {[Rules, Step[], Step[], Step[]]} */
  const [rules, left, gained, [start, target]] = await Promise.all([
    load("compare/_rules.json"),
    read(ancestorsOfOnly(from, to)),
    read(ancestorsOfOnly(to, from)),
    read([from, to]),
  ]);

  const [atStart, atTarget] = [lookingUpAt(from), lookingUpAt(to)];
  /** @type {(candidates: Change[], wanted: string) => Change[]} */
  const withFate = (candidates, wanted) => {
    const found = new Map();
    for (const change of candidates) {
      const { fate, marks } = rules.outcomes[atStart(change.holdings)][atTarget(change.holdings)];
      if (fate === wanted && !found.has(change.identity)) found.set(change.identity, { ...change, marks });
    }
    return [...found.values()];
  };
  /** @param {Step[]} steps */
  const listedIn = (steps) =>
    steps.flatMap(({ release, changes }) =>
      changes.map((packed) => unpack(packed, `releases/${project}/${release.slug}/#`, rules)),
    );

  const added = withFate(listedIn(gained), "added");
  const undone = added.flatMap((change) => change.undoes ?? []);
  return {
    added,
    missing: withFate(listedIn(left), "missing"),
    reverted: withFate(undone, "reverted"),
    gaps: gapsOnOneWay(left, gained),
    bundled: movedVersions(start, target),
    ...imageChanges(left, gained),
  };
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

/**
 * @param {Step} start
 * @param {Step} target
 */
function movedVersions(start, target) {
  const [before, after] = [start, target].map((step) => new Map(Object.entries(step.bundled)));
  const names = [...new Set([...before.keys(), ...after.keys()])].sort(byCodePoint);
  return names.map((name) => ({ name, from: before.get(name), to: after.get(name) })).filter((it) => it.from !== it.to);
}

/**
 * Walks back from the start and on to the target, counting each image in and out.
 * @param {Step[]} left
 * @param {Step[]} gained
 */
function imageChanges(left, gained) {
  /** @type {Map<string, number>} */
  const balances = new Map();
  /** @type {(steps: Step[], direction: number) => void} */
  const walk = (steps, direction) => {
    for (const [name, , count] of steps.flatMap((step) => step.images)) {
      balances.set(name, (balances.get(name) ?? 0) + direction * count);
    }
  };
  walk(left, -1);
  walk(gained, 1);
  const names = [...balances.keys()].sort(byCodePoint);
  return {
    imagesAdded: names.filter((name) => (balances.get(name) ?? 0) > 0),
    imagesRemoved: names.filter((name) => (balances.get(name) ?? 0) < 0),
  };
}

/** @type {(packed: any[], page: string, rules: Rules) => Change} */
function unpack(packed, page, rules) {
  const [place, text, category, security, components, issues, pullRequest, , ...decisions] = packed;
  const [reverts, undoes, holdings, group, rank, identity] = decisions;
  return {
    url: page + place,
    text,
    category,
    isSecurity: security === 1,
    components,
    issues,
    pullRequest,
    undoes: undoes === 1 ? unpack(reverts, "", rules) : null,
    holdings,
    group: { rank: group, name: rules.groups[group] ?? components.join(", ") },
    rank,
    identity: identity || page + place,
  };
}

/**
 * The changes under their headings, in the order of a report.
 * @param {Change[]} changes
 */
export function groups(changes) {
  const sorted = changes.toSorted(
    (a, b) => a.group.rank - b.group.rank || byCodePoint(a.group.name, b.group.name) || a.rank - b.rank,
  );
  const grouped = Map.groupBy(sorted, ({ group }) => `${group.rank} ${group.name}`);
  return [...grouped.values()].map((members) => ({ name: members[0].group.name, changes: members }));
}
