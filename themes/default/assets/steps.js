// Reads what each release adds to its parent, as src/site/data/step.rs writes it, and its changes from the table.

import { unpack } from "./table.js";

/** @import { Release } from "./lineage.js" */
/** @import { Runs } from "./runs.js" */
/** @import { Layout, Leaf, Link } from "./table.js" */
/**
 * @typedef {object} Change
 * @property {number} id
 * @property {Release} release The one that brings it.
 * @property {string} url
 * @property {string} text
 * @property {string} category
 * @property {boolean} [isSecurity]
 * @property {string[]} components
 * @property {Link[]} issues
 * @property {Link} [pullRequest]
 * @property {Change} [undoes] What a reader loses by it.
 * @property {Runs<number>} presences
 * @property {{rank: number, name: string, label: string, title: string}} filedUnder
 * @property {PackedAction} [action]
 * @property {string[]} advisories The labels of those that it fixes.
 * @property {boolean} isListed Whether the notes of `release` have it.
 * @property {Link} [listing] The first version on the way that lists it, and its line there.
 * @property {string[]} [marks]
 * @property {boolean} [isNews] Whether it takes effect with this move.
 */
/** @typedef {{kind: string, scope: string, rank: number, url: string, title?: string, parts: string[], html: string, points?: Point[]}} PackedAction */
/** @typedef {{parts: string[], html: string, isContext: boolean}} Point A bullet or a paragraph of an action. */
/** @typedef {[project: string, title: string, version: string, nearest: string | null, isInArchive: number]} Shipped */
/**
 * @typedef {object} Step
 * @property {Release} release
 * @property {string} page
 * @property {[first: number, file: string][]} leaves
 * @property {number[]} listed The distance of each id from the one before.
 * @property {Record<number, string>} [anchors]
 * @property {number[]} [unlisted]
 * @property {number[]} [withEvent]
 * @property {Runs<number>[]} [undone] The presences of the changes that it reverts or drops.
 * @property {PackedAction[]} [actions]
 * @property {[name: string, from: string | null, to: string | null][]} [dependencies]
 * @property {Record<string, string>} [bundled]
 * @property {Shipped[]} [upstreams]
 * @property {[sentence: string, date: string | null]} [support]
 * @property {[name: string, count: number][]} [images]
 */
/** @typedef {(path: string) => Promise<any>} Load */

/** @type {(project: string, release: Release, load: Load) => Promise<Step>} */
export async function readStep(project, release, load) {
  const step = await load(`compare/${project}/${release.slug}.json`);
  return { ...step, release, page: `releases/${project}/${release.slug}/` };
}

/**
 * The changes that a release may bring, and those that it drops, reverts or restores with no line of its notes.
 * @param {Step} step
 * @param {Layout & {categories: [name: string, label: string, title: string][]}} rules
 * @param {Load} load
 */
export async function changesOf(step, rules, load) {
  const { release, page, leaves, listed, anchors, unlisted = [], withEvent = [] } = step;
  /** @type {Leaf[]} */
  const files = await Promise.all(leaves.map(([, name]) => load(`search/index/${name}.json`)));
  /** @type {(id: number, isListed?: boolean) => Change} */
  const change = (id, isListed = false) => {
    const at = leaves.findLastIndex(([first]) => first <= id);
    const { names, details, ...row } = unpack(files[at], id - leaves[at][0], rules);
    const [, , , , presences, category, rank, { headline, undoes, isSecurity, action, advisories = [] } = {}] = details;
    const [name, label, title] = rules.categories[rank];
    return {
      ...{ id, release, isListed, isSecurity, action, advisories, issues: row.issues, pullRequest: row.pullRequest },
      url: isListed ? `${page}#${anchors?.[id] ?? row.anchor}` : row.url,
      text: headline ?? row.text,
      category: names[category],
      components: row.components.map(([name]) => name),
      undoes: undoes === undefined ? undefined : change(undoes),
      presences: pairs(presences).map(([start, presence]) => [names[start], presence]),
      filedUnder: { rank, name, label, title },
    };
  };
  let id = 0;
  const inNotes = listed.map((distance) => {
    id += distance;
    return change(id, true);
  });
  return { brought: [...inNotes, ...unlisted.map((id) => change(id))], withEvent: withEvent.map((id) => change(id)) };
}

/** @type {(flat: number[]) => [number, number][]} */
const pairs = (flat) => flat.flatMap((first, at) => (at % 2 === 0 ? [[first, flat[at + 1]]] : []));
