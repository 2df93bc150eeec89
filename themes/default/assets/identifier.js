// Which identifiers a piece of a query is, or may be, as src/site/search/identifier.rs has them.

/** @typedef {{prefix: string, suffix: string}} Probe A range of identifiers. */
/**
 * @typedef {object} Names
 * @property {string[]} trackers
 * @property {string[]} projects
 * @property {boolean} hasBugs Whether the archive has any of a Bugzilla.
 * @property {string} advisory A pattern for the ids of advisories.
 */

const HASH_DIGITS = 16;

/** @type {(kind: string, value: string) => Probe} */
export const exact = (kind, value) => ({ prefix: `${kind}:${value} `, suffix: `${kind}:${value} ` });
/** @type {(number: string, scope: string) => Probe} */
const numbered = (number, scope) => exact("n", `${number.replace(/^0+/, "")} ${scope}`);
/** @type {(number: string, path: string) => Probe} */
const inForge = (number, path) => ({ prefix: `n:${number} /`, suffix: path && `/${path} ` });
/** @param {string} text */
export const isUpperCase = (text) => !/[a-z]/.test(text);

/**
 * The identifier that `text` can only be.
 * @type {(text: string, names: Names, wasUpperCase: boolean) => Probe[] | undefined}
 */
export function certain(text, names, wasUpperCase) {
  const isUrl = /:\/\/|^[a-z0-9-]+(\.[a-z0-9-]+)+\//.test(text);
  /** @type {[RegExp, (first: string, second: string) => Probe[] | undefined][]} */
  const shapes = [
    [new RegExp(`\\b(${names.advisory})\\b`, "i"), (id) => [exact("k", id)]],
    [/(?:sha256:|\/commits?\/)([0-9a-f]{7,64})(?:$|[/?#])/, hash],
    [
      /([^/]+\/[^/]+)\/(?:-\/)?(?:pulls?|issues|work_items|merge_requests|pull-requests)\/(\d+)/,
      (path, number) => [inForge(number, path.replace(/(\/-)+$/, ""))],
    ],
    [
      /(?:show_bug\.cgi\?(?:.*&)?id=|bugzil[a-z.]+\/|^(bug|bz|rhbz|bugzilla)[#:_-]?)(\d+)(?:$|[^0-9a-z.])/,
      (word, number) => [numbered(number, "bug"), ...(word === "bug" && !names.hasBugs ? [inForge(number, "")] : [])],
    ],
    [/^#(\d+)$/, (number) => [inForge(number, ""), numbered(number, "bug")]],
    [/^([a-z0-9_./-]*)[#!](\d+)$/, (path, number) => [inForge(number, path)]],
    [/^@([a-z0-9_-]+)(?:\[bot)?$/, (name) => [exact("author", name)]],
    [/\/releases\/(?:tag\/)?v?(\d[^/?#]*)$/, (version) => [exact("v", version.replaceAll("%2b", "+"))]],
    [
      /(?:\/browse\/|\/issues?\/|selectedissue=)([a-z][a-z0-9_]*)-(\d+)/,
      (name, number) => (isUrl ? [numbered(number, name)] : undefined),
    ],
  ];
  for (const [shape, probes] of shapes) {
    const found = shape.exec(text);
    if (found) return probes(found[1], found[2]);
  }
  return ticket(text, names, wasUpperCase);
}

/** @type {typeof certain} */
function ticket(text, { trackers }, wasUpperCase) {
  const [, name, number] = /^([a-z][a-z0-9_]*)[-_](\d+)$/.exec(text) ?? [];
  return name && trackers.includes(name) && (wasUpperCase || number.length >= 3) ? [numbered(number, name)] : undefined;
}

/**
 * The keys of known trackers inside longer text, as they are written.
 * @type {(text: string, names: Names) => string[]}
 */
export function ticketsInside(text, names) {
  const shaped = [...text.matchAll(/(?:%[0-9a-f]{2})?([a-z][a-z0-9]*[-_]\d+)(\.?\d+|[a-z]+)?/gi)];
  const keys = shaped.filter((found) => !found[2]).map((found) => found[1]);
  return keys.filter((key) => ticket(key.toLowerCase(), names, isUpperCase(key)));
}

/**
 * The identifiers that `text` may be, besides being words.
 * @param {string} text
 */
export function possible(text) {
  const version = /^v?(\d+[.-]\d[0-9a-z.+_~-]*)$|^v(\d+)$/.exec(text);
  const key = /^([a-z][a-z0-9_]*)-(\d+)$/.exec(text);
  const probes = [];
  if (/^\d+$/.test(text)) probes.push({ prefix: `n:${text} `, suffix: "" });
  else if (version) probes.push(exact("v", version[1] ?? version[2]));
  else if (key) probes.push(exact("n", `${key[2]} ${key[1]}`));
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
