// How bundled versions, dependencies and images move between two releases, as in src/answer/contents.rs.

import { byCodePoint } from "./files.js";

/** @import { Step } from "./steps.js" */
/** @typedef {{name: string, from?: string | null, to?: string | null}} Moved */

/**
 * @param {Step[]} left
 * @param {Step[]} gained
 * @param {Step[]} ends The start and the target.
 */
export function movedVersions(left, gained, [start, target]) {
  /** @type {Map<string, Moved>} */
  const rows = new Map();
  /** @type {(end: "from" | "to", name: string, version: string | null, before?: string | null) => void} */
  const set = (end, name, version, before) => {
    rows.set(name, { name, from: before, to: before, ...rows.get(name), [end]: version });
  };
  /** @param {Step[]} steps */
  const linesOf = (steps) => steps.toReversed().flatMap((step) => step.dependencies ?? []);
  for (const [name, before, after] of linesOf(left)) set("from", name, after, before);
  for (const [name, before, after] of linesOf(gained)) set("to", name, after, before);
  for (const [name, version] of Object.entries(start.bundled ?? {})) set("from", name, version);
  for (const [name, version] of Object.entries(target.bundled ?? {})) set("to", name, version);
  return [...rows.values()].filter((it) => it.from !== it.to).sort((a, b) => byCodePoint(a.name, b.name));
}

/**
 * Walks back from the start and on to the target, counting each image in and out.
 * @param {Step[]} left
 * @param {Step[]} gained
 */
export function imageChanges(left, gained) {
  /** @type {Map<string, number>} */
  const balances = new Map();
  /** @type {(steps: Step[], direction: number) => void} */
  const walk = (steps, direction) => {
    for (const [name, count] of steps.flatMap((step) => step.images ?? [])) {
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
