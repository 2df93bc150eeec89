// Reads a query, step for step as src/search/query.rs does.

import { fold, words } from "./tokens.js";

/** @typedef {{prefix: string, suffix: string}} Probe A range of identifiers. */
/**
 * @typedef {object} Term
 * @property {string} typed
 * @property {string[]} words Matched side by side.
 * @property {Probe[]} probes The identifiers that it may be.
 * @property {boolean} isKey Whether it can only be an identifier.
 * @property {boolean} [isExcluded]
 * @property {boolean} [isQuoted]
 * @property {boolean} [isOpen] Whether its last word may still be being typed.
 */

const MAX_CHARS = 4000;
const MAX_TERMS = 100;
const HASH_DIGITS = 16;

/** @typedef {{trackers: string[], projects: string[], advisory: string}} Names `advisory` is a pattern for their ids. */

/** A filter, a phrase in quotes, or anything else up to a gap. */
export const PIECE = /(project|stream|version|component|author|is):(?:"([^"]*)"|([^\s"]+))|(-?)"([^"]*)"|[^\s,;]+/gi;

/**
 * @param {string} typed
 * @param {Names} names
 */
export function parse(typed, names) {
  const { trackers, projects } = names;
  const text = joinKeys([...typed].slice(0, MAX_CHARS).join("").replace(/[“”„]/g, '"'), trackers);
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
  terms = terms.filter((it) => it.words.length > 0 || it.probes.length > 0).slice(0, MAX_TERMS);
  const project = terms[0]?.typed.toLowerCase();
  if (terms.length === 2 && projects.includes(project) && terms[1].probes.some((it) => it.prefix.startsWith("v:"))) {
    addFilter("project", project);
    terms.shift();
  }
  return { filters, terms };
}

/** @type {(kind: string, value: string) => Probe} */
export const exact = (kind, value) => ({ prefix: `${kind}:${value} `, suffix: `${kind}:${value} ` });

/**
 * "Bug 123", "pr #12" and "shop 1234" are each one identifier.
 * @param {string} text
 * @param {string[]} trackers
 */
function joinKeys(text, trackers) {
  const spaced = /\b([a-z][a-z0-9_]*) +#?(\d+)(?: (\d{4,}))?(\b[^.-]|[.-]?$|[.-][^0-9a-z])/gi;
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
  const typed = piece.replace(/^[^\p{Alphabetic}\p{N}#!@]+/u, "").replace(/[^\p{Alphabetic}\p{N}]+$/u, "");
  const lower = typed.toLowerCase();
  const certain = key(lower, names, !/[a-z]/.test(typed));
  const ownWords = certain && lower.includes("://") ? [] : words(fold(typed));
  return { typed, words: ownWords, probes: certain ?? possibleIdentifiers(lower), isKey: certain !== undefined };
}

/**
 * The identifier that `text` can only be.
 * @type {(text: string, names: Names, isUpperCase: boolean) => Probe[] | undefined}
 */
function key(text, { trackers, advisory }, isUpperCase) {
  /** @type {(number: string, scope: string) => Probe} */
  const numbered = (number, scope) => exact("n", `${number.replace(/^0+/, "")} ${scope}`);
  /** @type {(number: string, path: string) => Probe} */
  const inForge = (number, path) => ({ prefix: `n:${number} /`, suffix: path && `/${path} ` });
  const isUrl = /:\/\/|^[a-z0-9-]+(\.[a-z0-9-]+)+\//.test(text);
  /** @type {[RegExp, (first: string, second: string) => Probe[] | undefined][]} */
  const shapes = [
    [new RegExp(`(?:^|[/=])(${advisory})(?:$|[/?#\\]])`, "i"), (id) => [exact("k", id)]],
    [/(?:sha256:|\/commits?\/)([0-9a-f]{7,64})(?:$|[/?#])/, hash],
    [
      /([^/]+\/[^/]+)\/(?:-\/)?(?:pulls?|issues|work_items|merge_requests|pull-requests)\/(\d+)/,
      (path, number) => [inForge(number, path.replace(/(\/-)+$/, ""))],
    ],
    [
      /(?:show_bug\.cgi\?id=|bugzil[a-z.]+\/|^(?:bug|bz|rhbz|bugzilla)[#:-]?)(\d+)(?:$|[#&])/,
      (number) => [numbered(number, "bug"), inForge(number, "")].slice(0, number.length < 6 && !isUrl ? 2 : 1),
    ],
    [/^([a-z0-9_./-]*)[#!](\d+)$/, (path, number) => [inForge(number, path)]],
    [/^@([a-z0-9_-]+)(?:\[bot)?$/, (name) => [exact("author", name)]],
    [/\/releases\/(?:tag\/)?v?(\d[^/?#]*)$/, (version) => [exact("v", version.replaceAll("%2b", "+"))]],
    [
      isUrl ? /(?:\/browse\/|\/issues?\/|selectedissue=)([a-z][a-z0-9_]*)-(\d+)/ : /^([a-z][a-z0-9_]*)-(\d+)$/,
      (name, number) => {
        const isKnown = trackers.includes(name) && (isUpperCase || number.length >= 3);
        return isUrl || isKnown ? [numbered(number, name)] : undefined;
      },
    ],
  ];
  for (const [shape, probes] of shapes) {
    const found = shape.exec(text);
    if (found) return probes(found[1], found[2]);
  }
}

/**
 * The identifiers that `text` may be, besides being words.
 * @param {string} text
 */
function possibleIdentifiers(text) {
  const version = /^v?(\d+[.-]\d[0-9a-z.+_~-]*)$|^v(\d+)$/.exec(text);
  const ticket = /^([a-z][a-z0-9_]*)-(\d+)$/.exec(text);
  const probes = [];
  if (/^\d+$/.test(text)) probes.push({ prefix: `n:${text} `, suffix: "" });
  else if (version) probes.push(exact("v", version[1] ?? version[2]));
  else if (ticket) probes.push(exact("n", `${ticket[2]} ${ticket[1]}`));
  else if (/^\S*\d$/.test(text)) probes.push(exact("k", text));
  return /^[0-9a-f]{7,64}$/.test(text) && /\d/.test(text) ? [...probes, ...hash(text)] : probes;
}

/**
 * Notes shorten commits, so the notes' hash may be the longer or the shorter one.
 * @param {string} hex
 */
function hash(hex) {
  const shorter = Array.from({ length: Math.min(hex.length, HASH_DIGITS) - 7 }, (_, at) => 7 + at);
  return [
    ...shorter.map((length) => exact("h", hex.slice(0, length))),
    { prefix: `h:${hex.slice(0, HASH_DIGITS)}`, suffix: "" },
  ];
}
