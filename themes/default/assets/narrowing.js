// Narrows a comparison, and counts what that hides, as src/cli/diff/filter.rs does.

import { counts } from "./summary.js";
import { fold } from "./tokens.js";
import { say } from "./words.js";

/** @import { Comparison } from "./comparison.js" */
/** @import { Change } from "./steps.js" */
/** @import { Counts, Hidden } from "./summary.js" */

/**
 * What no change shows is never hidden.
 * @param {Comparison} whole
 * @param {{component: string, category: string, text: string}} filter An empty part takes all.
 * @returns {Comparison & {hidden?: Hidden}}
 */
export function narrowed(whole, { component, category, text }) {
  const words = fold(text).split(/\s+/).filter(Boolean);
  const by = [
    component && say("compare.by_component", { name: component }),
    category && say("compare.by_category", { name: category }),
    words.length > 0 && say("compare.by_text", { text: text.trim() }),
  ].flatMap((part) => part || []);
  if (by.length === 0) return whole;

  /** @param {Change} it */
  const searched = (it) =>
    fold([it.text, it.category, it.pullRequest?.[0], ...it.components, ...it.issues.map(([key]) => key)].join(" "));
  /** @param {Change} it */
  const isWanted = (it) =>
    (!component || it.components.includes(component)) &&
    (!category || it.filedUnder.name === category) &&
    words.every((word) => searched(it).includes(word));
  const kept = {
    ...whole,
    added: whole.added.filter(isWanted),
    missing: whole.missing.filter(isWanted),
    reverted: whole.reverted.filter(isWanted),
    unconfirmed: whole.unconfirmed.filter(isWanted),
    actions: whole.actions.filter(({ change }) => !change || isWanted(change)),
    advisories: whole.advisories.filter(({ change }) => !change || isWanted(change)),
  };
  const [hides, shown] = [counts(whole), counts(kept)];
  for (const key of /** @type {(keyof Counts)[]} */ (Object.keys(hides))) hides[key] -= shown[key];
  return { ...kept, hidden: { by, counts: hides } };
}
