// Reads a query, step for step as src/site/search/query.rs does.

import { isUpperCase, LONG_NUMBER_DIGITS, ticketsInside } from "./identifier.js";
import { isVersion, isWordlike, term } from "./term.js";

/** @import { Names } from "./identifier.js" */
/** @import { Term } from "./term.js" */
/** @typedef {Awaited<ReturnType<typeof parse>>} Query */

const MAX_CHARS = 4000;
const MAX_TERMS = 100;
const MAX_TYPED_PIECES = 12;

/** A filter, a phrase in quotes, or anything else up to a gap. */
export const PIECE = /(project|stream|version|component|author|is):(?:"([^"]*)"|([^\s"]+))|(-?)"([^"]*)"|[^\s,;]+/gi;

/** `PaperJamException`, or the `OutOfPaper` of "shop.OutOfPaper: …". */
const ERROR_NAME = /\b([A-Z][A-Za-z0-9]+(?:Error|Exception)|[A-Z][a-z]+[A-Z][A-Za-z]*(?=:$))\W*$/;

/** @type {(text: string) => string[]} */
const pieces = (text) => text.match(/[^\s,;]+/g) ?? [];

/**
 * @param {string} typed
 * @param {Names} names
 */
export async function parse(typed, names) {
  const text = asTyped(bothEnds([...typed], MAX_CHARS, " ").join("")).replace(/^ *(\d{5,}) – /, "BZ#$1 ");
  const isPaste = pieces(text).length > MAX_TYPED_PIECES;
  /** @type {Map<string, string[]>} */
  const filters = new Map();
  /** @type {(name: string, value: string) => void} */
  const addFilter = (name, value) => filters.set(name, [...(filters.get(name) ?? []), filterValue(name, value)]);
  /** @type {Term[]} */
  const written = [];
  for (const { 0: piece, 1: name, 2: quoted, 3: bare, 4: minus, 5: phrase, index } of text.matchAll(PIECE)) {
    if (name) addFilter(name.toLowerCase(), (quoted ?? bare).toLowerCase());
    else if (phrase !== undefined) written.push(...ofPhrase(phrase, minus !== "", isPaste, names));
    else written.push(...ofPiece(piece, index + piece.length === text.length, isPaste, names));
  }
  if (filters.size === 0 && written.every((it) => it.isExcluded)) for (const it of written) it.isExcluded = false;

  const { terms, isQuestion } = await withKeys(written, names);
  const project = terms[0]?.typed.toLowerCase();
  if (terms.length === 2 && names.projects.includes(project) && isVersion(terms[1])) {
    addFilter("project", project);
    terms.shift();
  }
  const isFirst = (/** @type {Term} */ it) =>
    it === terms.find(({ typed, isExcluded }) => typed === it.typed && !isExcluded === !it.isExcluded);
  return { filters, terms: bothEnds(terms.filter(isFirst), MAX_TERMS), isPaste, isQuestion };
}

/** @type {(phrase: string, isExcluded: boolean, isPaste: boolean, names: Names) => Term[]} */
function ofPhrase(phrase, isExcluded, isPaste, names) {
  const unquoted = pieces(phrase).flatMap((piece) => ofPiece(piece, false, true, names));
  if (isPaste) return unquoted;
  const whole = term(phrase, names);
  const instead = whole.isKey ? whole.instead : unquoted;
  return termsIn({ ...whole, isQuoted: true, isLiteral: true, isExcluded, instead }, names);
}

/** @type {(piece: string, isLast: boolean, isPaste: boolean, names: Names) => Term[]} */
function ofPiece(piece, isLast, isPaste, names) {
  const [, error] = (isPaste && ERROR_NAME.exec(piece)) || [];
  if (error) return [{ ...term(error, names), namesError: true }];
  const it = term(piece, names);
  if (isPaste) return termsIn(it.isKey ? it : { ...it, isRequired: false, mayLead: false }, names);
  if (/^-[\p{L}\p{N}@#]{2}/u.test(piece)) it.isExcluded = true;
  else it.isOpen = isLast && /[\p{Alphabetic}\p{N}]$/u.test(piece);
  return termsIn(it, names);
}

/**
 * A key in capitals stands for the text around it. In lower case it may be part of a name, so the words stay.
 * @type {(whole: Term, names: Names) => Term[]}
 */
function termsIn(whole, names) {
  const inside = whole.isKey || whole.isExcluded ? [] : ticketsInside(whole.typed, names);
  const keys = inside.map((key) => term(key, names));
  if (inside.some(isUpperCase)) return keys;
  if (keys.length > 0) return [{ ...whole, mayLead: true, probes: keys.flatMap((key) => key.probes) }];
  return whole.isKey || whole.text ? [whole] : [];
}

/**
 * A question asks for its key, however that is written. Among other words, the `#1` of a stack frame is one more.
 * @type {(written: Term[], names: Names) => Promise<{terms: Term[], isQuestion: boolean}>}
 */
async function withKeys(written, names) {
  const hasNumber = written.slice(1).some((it) => /^#?\d[\d-]*$/.test(it.typed));
  const { joined } = hasNumber ? await import("./spaced-keys.js") : { joined: () => written };
  const asking = [...names.asking.split(" "), ...names.projects];
  const withAllKeys = joined(written, names, true);
  const isQuestion = withAllKeys.every(
    (it) => !isWordlike(it) || it.isExcluded || asking.includes(it.typed.toLowerCase()),
  );
  const terms = isQuestion ? withAllKeys : joined(written, names, false);
  for (const it of terms) {
    if (isQuestion) it.isRequired ||= it.isKey;
    else if (/^[#!]/.test(it.typed) && it.typed.length <= LONG_NUMBER_DIGITS) it.mayLead = false;
  }
  return { terms, isQuestion };
}

/**
 * Text as it would have been typed, from what a page or an input method made of it.
 * @param {string} text
 */
function asTyped(text) {
  const visible = text.normalize("NFKC").replace(/[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g, "");
  return visible.replace(/([^ ])[\u2010-\u2015\u2212]/gu, "$1-").replace(/[“”„]/g, '"');
}

/** @type {(name: string, value: string) => string} */
function filterValue(name, value) {
  if (name === "stream" || name === "version") return value.replace(/^v(\d)/, "$1");
  return name === "author" ? value.replace(/^@+|(\[bot\])+$/g, "") : value;
}

/** @type {<Item>(items: Item[], limit: number, ...gap: Item[]) => Item[]} */
function bothEnds(items, limit, ...gap) {
  return items.length > limit ? items.toSpliced(limit / 2, items.length - limit, ...gap) : items;
}
