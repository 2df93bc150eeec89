// Which identifiers a piece of a query is, or may be, by the shapes that src/site/search/shapes.rs sends.

/** @typedef {{prefix: string, suffix: string}} Probe A range of identifiers. */
/** @typedef {[pattern: string, [prefix: string, suffix: string | null][]]} Shape */
/**
 * @typedef {object} Names
 * @property {string[]} trackers
 * @property {string[]} projects
 * @property {Shape[]} certain Text of these shapes can only be an identifier.
 * @property {Shape[]} possible
 */

const HASH_DIGITS = 16;

/** @type {(kind: string, value: string) => Probe} */
export const exact = (kind, value) => ({ prefix: `${kind}:${value} `, suffix: `${kind}:${value} ` });
/** @param {string} text */
export const isUpperCase = (text) => !/[a-z]/.test(text);

/**
 * The identifier that `text` can only be.
 * @type {(text: string, names: Names, wasUpperCase: boolean) => Probe[] | undefined}
 */
export function certain(text, names, wasUpperCase) {
  return byShape(names.certain, text) ?? ticket(text, names, wasUpperCase);
}

/**
 * The first shape that fits decides.
 * @type {(shapes: Shape[], text: string) => Probe[] | undefined}
 */
function byShape(shapes, text) {
  for (const [pattern, templates] of shapes) {
    const found = new RegExp(pattern, "i").exec(text);
    if (!found) continue;
    /** @param {string} template */
    const expanded = (template) => template.replace(/\$\{(\d)\}/g, (_, group) => found[group]);
    const probes = templates.map(([start, end]) => ({ prefix: expanded(start), suffix: expanded(end ?? start) }));
    return probes[0].prefix.startsWith("h:") ? hash(probes[0].prefix.slice(2)) : probes;
  }
}

/** @type {typeof certain} */
function ticket(text, { trackers }, wasUpperCase) {
  const [, name, number] = /^([a-z][a-z0-9_]*)[-_](\d+)$/.exec(text) ?? [];
  const isKey = name && trackers.includes(name) && (wasUpperCase || number.length >= 3);
  return isKey ? [exact("n", `${number.replace(/^0+/, "")} ${name}`)] : undefined;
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
 * @type {(text: string, names: Names) => Probe[]}
 */
export function possible(text, names) {
  const probes = byShape(names.possible, text) ?? [];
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
