// Reads the terms that stand in for one that found nothing, as src/site/search/matching.rs does.

import { matchIdentifiers } from "./keys.js";
import { matching } from "./ranking.js";

/** @import { Matcher, Spelling } from "./matching.js" */
/** @import { Term } from "./term.js" */

/**
 * Nothing if they find nothing either. Those of a key have to find something together.
 * @param {Matcher} matcher
 * @param {Term} term
 * @param {Term[]} others
 * @param {Spelling} spelling
 */
export async function standIns(matcher, term, others, spelling) {
  const each = others.map(async (other) => matcher.read(await matchIdentifiers(matcher.shards, other), spelling));
  const matches = (await Promise.all(each)).flat();
  const all = matches.map((it) => it.scores);
  if (!all[0]?.some((_, at) => matching(all, at) >= (term.isKey ? all.length : 1))) return undefined;
  const searched = matches.map((it) => it.term.typed).join(" and ");
  if (searched !== term.typed) matches[0].corrections.push({ typed: term.typed, searched: [searched] });
  return matches;
}
