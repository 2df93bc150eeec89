// Joins the keys that are written with spaces, as src/site/search/spaced_keys.rs does.

import { isUpperCase, LONG_NUMBER_DIGITS } from "./identifier.js";
import { term } from "./term.js";

/** @import { Names } from "./identifier.js" */
/** @import { Term } from "./term.js" */
/** @typedef {[key: Term, length: number] | undefined} Joined The key that terms begin with, and how many it takes. */

/** @type {(terms: Term[], names: Names, withShortNumbers: boolean) => Term[]} */
export function joined(terms, names, withShortNumbers) {
  const all = [];
  for (let at = 0; at < terms.length; ) {
    const next = terms.slice(at, at + 3);
    const [key, length] = advisory(next, names) ?? numbered(next, names, withShortNumbers) ?? [terms[at], 1];
    all.push(key);
    at += length;
  }
  return all;
}

/** @type {(terms: Term[], names: Names) => Joined} */
function advisory(terms, names) {
  const typed = terms.map((it) => it.typed);
  for (let length = 2; length <= terms.length; length++) {
    const key = typed.slice(0, length).join("-");
    if (/^cve-\d{4}-\d{4,}$/i.test(key)) return [term(key, names), length];
  }
}

/** @type {(terms: Term[], names: Names, withShortNumbers: boolean) => Joined} */
function numbered([first, second], names, withShortNumbers) {
  const [, hash, number] = /^(#?)(\d+)$/.exec(second?.typed) ?? [];
  const isLong = number?.length >= LONG_NUMBER_DIGITS;
  if (!number || first.isExcluded || second.isExcluded || !(isLong || withShortNumbers)) return;
  const word = first.typed;
  const isPlainlyKey = isLong || isUpperCase(word);
  let key;
  if (/^(bug|bz|rhbz|bugzilla)$/i.test(word)) key = term(`${word}#${number}`, names);
  else if (/^[pm]r$/i.test(word)) key = term(`#${number}`, names);
  else if (/^(issue|ticket)$/i.test(word)) {
    key = { ...term(`#${number}`, names), probes: [{ prefix: `n:${number} `, suffix: "" }] };
  } else if (names.trackers.includes(word.toLowerCase()) && (isPlainlyKey || !hash)) {
    key = term(`${word.toUpperCase()}-${number}`, names);
  }
  return key && [{ ...key, instead: isPlainlyKey ? key.instead : [first, second] }, 2];
}
