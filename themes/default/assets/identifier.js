// Which identifiers a piece of a query is, or may be, by the shapes that src/site/search/shapes.rs sends.

/** @typedef {{prefix: string, suffix: string}} Probe A range of identifiers. */
/** @typedef {[pattern: string, [prefix: string, suffix: string | null][]]} Shape */
/**
 * @typedef {object} Names
 * @property {string[]} trackers
 * @property {string[]} projects
 * @property {string} asking The words that stand around a key in a question.
 * @property {Shape[]} certain Text of these shapes can only be an identifier.
 * @property {Shape[]} possible
 */

const HASH_DIGITS = 16;
export const LONG_NUMBER_DIGITS = 5;

/** @type {(kind: string, value: string) => Probe} */
export const exact = (kind, value) => ({ prefix: `${kind}:${value} `, suffix: `${kind}:${value} ` });
/** @param {string} text */
export const isUpperCase = (text) => !/[a-z]/.test(text);

/**
 * The identifier that `text` can only be.
 * @type {(text: string, names: Names, wasUpperCase: boolean) => Probe[] | undefined}
 */
export function certain(text, names, wasUpperCase) {
  return byShape(names.certain, text) ?? certainTicket(text, names, wasUpperCase);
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

/**
 * `shop-7`, `shop_7` or `shop7`, where the archive has that tracker.
 * @type {(text: string, names: Names) => {probes: Probe[], separator: string, digits: number}}
 */
function ticket(text, { trackers }) {
  const [, name, separator, number] = /^([a-z][a-z0-9_]*?)([-_]?)(\d+)$/.exec(text) ?? [];
  if (!trackers.includes(name)) return { probes: [], separator, digits: 0 };
  return { probes: [exact("n", `${number.replace(/^0+/, "")} ${name}`)], separator, digits: number.length };
}

/** @type {typeof certain} */
function certainTicket(text, names, wasUpperCase) {
  const { probes, separator, digits } = ticket(text, names);
  const leastWithSeparator = wasUpperCase ? 1 : 3;
  return digits >= (separator ? leastWithSeparator : LONG_NUMBER_DIGITS) ? probes : undefined;
}

/**
 * The keys of known trackers inside longer text, as they are written.
 * @type {(text: string, names: Names) => string[]}
 */
export function ticketsInside(text, names) {
  const shaped = [...text.matchAll(/(?:%[0-9a-f]{2})?([a-z][a-z0-9]*[-_]\d+)(\.?\d+|[a-z]+)?/gi)];
  const keys = shaped.filter((found) => !found[2]).map((found) => found[1]);
  return keys.filter((key) => certainTicket(key.toLowerCase(), names, isUpperCase(key)));
}

/**
 * The identifiers that `text` may be, besides being words.
 * @type {(text: string, names: Names) => Probe[]}
 */
export function possible(text, names) {
  const probes = [...(byShape(names.possible, text) ?? []), ...ticket(text, names).probes];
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
