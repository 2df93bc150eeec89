// Reads a query, step for step as src/site/search/query.rs does.

import { certain, isUpperCase, possible, ticketsInside } from "./identifier.js";
import { fold, words } from "./tokens.js";

/** @import { Names, Probe } from "./identifier.js" */
/**
 * @typedef {object} Term
 * @property {string} typed
 * @property {string[]} words Matched side by side.
 * @property {Probe[]} probes The identifiers that it may be.
 * @property {boolean} isKey Whether it can only be an identifier.
 * @property {boolean} mayLead Whether it is what the whole query asks for, if the archive has it.
 * @property {boolean} [isExcluded]
 * @property {boolean} [isQuoted]
 * @property {boolean} [isOpen] Whether its last word may still be being typed.
 */

const MAX_CHARS = 4000;
const MAX_TERMS = 100;

/** A filter, a phrase in quotes, or anything else up to a gap. */
export const PIECE = /(project|stream|version|component|author|is):(?:"([^"]*)"|([^\s"]+))|(-?)"([^"]*)"|[^\s,;]+/gi;

/**
 * @param {string} typed
 * @param {Names} names
 */
export function parse(typed, names) {
  const { trackers, projects } = names;
  const text = joinKeys(asTyped([...typed].slice(0, MAX_CHARS).join("")), trackers);
  /** @type {Map<string, string[]>} */
  const filters = new Map();
  /** @type {(name: string, value: string) => void} */
  const addFilter = (name, value) => filters.set(name, [...(filters.get(name) ?? []), filterValue(name, value)]);
  /** @type {Term[]} */
  let terms = [];
  for (const { 0: piece, 1: name, 2: quoted, 3: bare, 4: minus, 5: phrase, index } of text.matchAll(PIECE)) {
    if (name) {
      addFilter(name.toLowerCase(), (quoted ?? bare).toLowerCase());
    } else if (phrase !== undefined) {
      terms.push({ ...term(phrase, names), isQuoted: true, isExcluded: minus !== "" });
    } else {
      const isExcluded = /^-[\p{L}\p{N}@#]{2}/u.test(piece);
      const isOpen = index + piece.length === text.length && /[\p{Alphabetic}\p{N}]$/u.test(piece) && !isExcluded;
      terms.push({ ...term(piece, names), isExcluded, isOpen });
    }
  }
  terms = terms.flatMap((it) => withKeysInside(it, names));
  terms = terms.filter((it) => it.words.length > 0 || it.probes.length > 0).slice(0, MAX_TERMS);
  const project = terms[0]?.typed.toLowerCase();
  if (terms.length === 2 && projects.includes(project) && terms[1].probes.some((it) => it.prefix.startsWith("v:"))) {
    addFilter("project", project);
    terms.shift();
  }
  return { filters, terms };
}

/**
 * Text as it would have been typed, from what a page or an input method made of it.
 * @param {string} text
 */
function asTyped(text) {
  const visible = text.normalize("NFKC").replace(/[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g, "");
  return visible.replace(/([^ ])[\u2010-\u2015\u2212]/gu, "$1-").replace(/[“”„]/g, '"');
}

/**
 * "Bug: 123", "pr #12" and "shop 1234" are each one identifier, and so is the number that opens a title of Bugzilla's.
 * @param {string} typed
 * @param {string[]} trackers
 */
function joinKeys(typed, trackers) {
  const text = typed.replace(/^ *(\d{5,}) – /, "BZ#$1 ");
  const spaced = /\b([a-z][a-z0-9_]*)(?::| *[-–])? +#?(\d+)(?: (\d{4,}))?(\b[^.-]|[.-]?$|[.-][^0-9a-z])/gi;
  return text.replace(spaced, (found, name, number, serial, end) => {
    const word = name.toLowerCase();
    if (serial) return word === "cve" ? `cve-${number}-${serial}${end}` : found;
    if (["bug", "bz", "rhbz", "bugzilla"].includes(word)) return `${name}#${number}${end}`;
    if (["pr", "issue", "mr"].includes(word)) return `#${number}${end}`;
    return trackers.includes(word) && !found.includes("#") ? `${name}-${number}${end}` : found;
  });
}

/** @type {(name: string, value: string) => string} */
function filterValue(name, value) {
  if (name === "stream" || name === "version") return value.replace(/^v(\d)/, "$1");
  return name === "author" ? value.replace(/^@+|(\[bot\])+$/g, "") : value;
}

/** @type {(piece: string, names: Names) => Term} */
function term(piece, names) {
  const core = /(\.net\b|[\p{Alphabetic}\p{N}#!@])(.*[\p{Alphabetic}\p{N}])?(\+\+|#)?/isu.exec(piece)?.[0] ?? "";
  const typed = /[\p{Alphabetic}\p{N}]/u.test(core) ? core : "";
  const lower = typed.toLowerCase();
  const key = certain(lower, names, isUpperCase(typed));
  const isKey = key !== undefined;
  return {
    typed,
    words: isKey && lower.includes("://") ? [] : words(fold(typed)),
    probes: key ?? possible(lower, names),
    isKey,
    mayLead: (isKey && !lower.startsWith("@")) || /^\d{6,}$/.test(lower),
  };
}

/**
 * A key in capitals stands for the text around it. In lower case it may be part of a name, so the words stay.
 * @type {(whole: Term, names: Names) => Term[]}
 */
function withKeysInside(whole, names) {
  const inside = whole.isKey || whole.isExcluded ? [] : ticketsInside(whole.typed, names);
  const keys = inside.map((key) => term(key, names));
  if (inside.some(isUpperCase)) return keys;
  return [keys.length > 0 ? { ...whole, mayLead: true, probes: keys.flatMap((key) => key.probes) } : whole];
}
