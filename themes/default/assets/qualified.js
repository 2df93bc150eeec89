// Takes a qualified name apart, as src/site/search/qualified.rs does.

import { Likeness, likeness } from "./phrase.js";
import { isWordlike } from "./term.js";
import { isCode, Join, words, writtenWords } from "./tokens.js";

/** @import { Phrases } from "./phrase.js" */
/** @import { Term } from "./term.js" */
/** @import { Word } from "./tokens.js" */

const MAX_NAMES = 6;
const MIN_CHARS = 3;

/**
 * The names inside it: what stands before `=`, its last segment with a capital, and its last few of several words.
 * @type {(term: Term) => Word[][]}
 */
export function namesIn(term) {
  const written = term.text;
  if (term.isQuoted || !isWordlike(term)) return [];
  const beforeValue = written.includes("=") ? [written.split("=")[0]] : [];
  const lastFirst = segments(written)
    .filter((it) => [...it].length >= MIN_CHARS)
    .reverse();
  const withCapital = lastFirst.find((it) => /\p{Upper}/u.test(it)) ?? "";
  const seen = new Set(["", lettersOf(words(written))]);
  const names = [...[...beforeValue, withCapital].map(words), ...lastFirst.map(words).filter((it) => it.some(isCode))];
  return names.filter((it) => !seen.has(lettersOf(it)) && seen.add(lettersOf(it))).slice(0, MAX_NAMES);
}

/** @type {(term: Term) => Term[] | undefined} */
export function lastPart(term) {
  const last = segments(term.text).slice(1).at(-1) ?? "";
  const saysSomething = isWordlike(term) && [...last].length >= MIN_CHARS && /^\p{Alphabetic}/u.test(last);
  return saysSomething ? [{ typed: last, text: last, probes: [], isLiteral: true }] : undefined;
}

/**
 * What looks like an exclusion is a flag if the archive has it with its dash. A plain word always excludes.
 * @type {(phrases: Phrases, term: Term) => Promise<boolean>}
 */
export async function isFlag(phrases, term) {
  if (term.isQuoted || !/^-.*\P{Lower}/u.test(term.typed)) return false;
  const spans = await phrases.ofAll(words(term.text.split("=")[0]));
  return spans.some((it) => likeness(it, Join.flag) > Likeness.sameWords);
}

/** @param {Word[]} name */
const lettersOf = (name) => name.map((it) => it.text).join(" ");

/**
 * The plain names in a qualified one: `shop`, `gift-card` and `MaxValue` in `shop::gift-card.MaxValue()`.
 * @param {string} written
 */
function segments(written) {
  /** @type {string[]} */
  const all = [];
  for (const [word, join] of writtenWords(written)) {
    const sign = { [Join.hyphen]: "-", [Join.underscore]: "_" }[join];
    all.push(sign ? all.pop() + sign + word : word);
  }
  return all;
}
