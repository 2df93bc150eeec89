// The difference between two releases, as src/archive/compare.rs works it out.

import { byCodePoint } from "./files.js";
import { Ancestry } from "./lineage.js";

/** @import { Presence, Release } from "./lineage.js" */
/**
 * @typedef {object} Change
 * @property {string} url
 * @property {string} text
 * @property {string | null} category
 * @property {boolean} isSecurity
 * @property {string[]} components
 * @property {[label: string, url: string][]} issues
 * @property {[label: string, url: string | null] | null} pullRequest
 * @property {Presence[]} family Its own presence, then that of its original and backports.
 * @property {Change | null} reverts
 * @property {string[]} [marks]
 */
/** @typedef {{changes: any[][], bundled: Record<string, string>, images: [string, string][]}} Data */
/** @typedef {Awaited<ReturnType<typeof compare>>} Comparison */

const CATEGORIES = "breaking security added changed fixed deprecated removed dependencies other".split(" ");

/**
 * @param {string} project
 * @param {Release} from
 * @param {Release} to
 * @param {(path: string) => Promise<Data>} load
 */
export async function compare(project, from, to, load) {
  const [start, target] = [new Ancestry(from), new Ancestry(to)];
  /** @param {Release} release */
  const read = async (release) => ({ release, ...(await load(`compare/${project}/${release.slug}.json`)) });
  /** @type {(ours: Ancestry, theirs: Ancestry) => Release[]} */
  const only = (ours, theirs) => ours.releases.filter((it) => !theirs.versions.has(it.version));
  const ways = [only(start, target), only(target, start), [from, to]];
  const [left, gained, ends] = await Promise.all(ways.map((releases) => Promise.all(releases.map(read))));

  /** @type {(way: typeof left, lacking: Ancestry) => Change[]} */
  const changesOn = (way, lacking) => {
    const passed = new Set(lacking.versions);
    return way.flatMap(({ release, changes }) => {
      const all = changes.map((packed) => unpack(packed, `releases/${project}/${release.slug}/#`));
      const fresh = all.filter(({ family }) => !family[0][0].some((version) => passed.has(version)));
      passed.add(release.version);
      return fresh;
    });
  };
  /** @param {Change} change */
  const isLost = ({ family }) => start.isInForce(family[0]) && !target.hasInAnyForm(family);
  /** @type {(change: Change) => Change} */
  const withMarks = (change) => {
    const [own] = change.family;
    const had = !start.contains(own) && start.hasInAnyForm(change.family) ? ["already had as a backport"] : [];
    return { ...change, marks: target.contains(own) && !target.isInForce(own) ? [...had, "reverted"] : had };
  };
  const added = changesOn(gained, start);
  // To lack a revert is a loss only for a target that has what the revert undid.
  const missing = changesOn(left, target).filter(
    (it) => isLost(it) && (!it.reverts || target.hasInAnyForm(it.reverts.family)),
  );
  const undone = added
    .flatMap((it) => it.reverts ?? [])
    .filter((it) => !it.reverts && target.contains(it.family[0]) && isLost(it));

  const gaps = [left, gained].map((way) => new Set(way.map((it) => it.release.gap).filter(Boolean)));
  const [before, after] = ends.map((it) => new Map(Object.entries(it.bundled)));
  const bundled = [...new Set([...before.keys(), ...after.keys()])].filter(
    (name) => before.get(name) !== after.get(name),
  );
  return {
    added: added.map(withMarks),
    missing: missing.map(withMarks),
    reverted: [...new Map(undone.map((it) => [it.url, withMarks(it)])).values()],
    gaps: [...gaps[0], ...gaps[1]]
      .filter((gap) => gaps[0].has(gap) !== gaps[1].has(gap))
      .sort(new Intl.Collator("en", { numeric: true }).compare),
    bundled: bundled.sort(byCodePoint).map((name) => ({ name, from: before.get(name), to: after.get(name) })),
    ...imageChanges(left, gained),
  };
}

/**
 * Walks back from the start and on to the target, counting each image in and out.
 * @param {Data[]} left
 * @param {Data[]} gained
 */
function imageChanges(left, gained) {
  /** @type {Map<string, number>} */
  const balances = new Map();
  for (const way of [left, gained]) {
    for (const [name, status] of way.flatMap((it) => it.images)) {
      balances.set(name, (balances.get(name) ?? 0) + ((status === "new") === (way === gained) ? 1 : -1));
    }
  }
  /** @param {number} sign */
  const having = (sign) =>
    [...balances].flatMap(([name, balance]) => (Math.sign(balance) === sign ? name : [])).sort(byCodePoint);
  return { imagesAdded: having(1), imagesRemoved: having(-1) };
}

/** @type {(packed: any[], page: string) => Change} */
function unpack([place, text, category, security, components, issues, pullRequest, family, reverts], page) {
  const named = { text, category, components, issues, pullRequest, family };
  return { url: page + place, isSecurity: security === 1, reverts: reverts && unpack(reverts, ""), ...named };
}

/**
 * Breaking changes, then security, then the rest by component; and within each, by category.
 * @param {Change[]} changes
 */
export function groups(changes) {
  const grouped = Map.groupBy(changes, ({ category, isSecurity, components }) => {
    if (category === "breaking") return "0Breaking changes";
    if (isSecurity) return "1Security";
    return components.length > 0 ? `2${components.join(", ")}` : "3General";
  });
  /** @param {Change} change */
  const rank = (change) => CATEGORIES.indexOf(change.category ?? "other");
  return [...grouped]
    .sort(([a], [b]) => byCodePoint(a, b))
    .map(([key, members]) => ({ name: key.slice(1), changes: members.sort((a, b) => rank(a) - rank(b)) }));
}
