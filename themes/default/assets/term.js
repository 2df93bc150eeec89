// Reads one piece of a query, as src/site/search/term.rs does.

import { certain, isUpperCase, possible } from "./identifier.js";

/** @import { Names, Probe } from "./identifier.js" */
/**
 * @typedef {object} Term
 * @property {string} typed
 * @property {string} text Its words are matched side by side. A key has none.
 * @property {Probe[]} probes The identifiers that it may be.
 * @property {Term[]} [instead] How it is read if this reading finds nothing.
 * @property {boolean} [isKey] Whether it is only an identifier, and no words.
 * @property {boolean} [mayLead] Whether it is what the whole query asks for, if the archive has it.
 * @property {boolean} [isRequired] Whether the query has no result, if the archive lacks it.
 * @property {boolean} [isExcluded]
 * @property {boolean} [isQuoted]
 * @property {boolean} [namesError] Whether it is the error that a pasted traceback is about.
 * @property {boolean} [isLiteral] Whether something like it would mislead, so that it is not corrected.
 * @property {boolean} [isOpen] Whether its last word may still be being typed.
 */

/** The sign that opens a name, and the rest. That keeps the signs of `#12`, `@ada`, `.NET`, `C++` and `C#`. */
const CORE = /(-*|[$.:]|_*)((?:\.net\b|[\p{Alphabetic}\p{N}#!@])(?:.*[\p{Alphabetic}\p{N}])?(?:\+\+|#)?)/isu;

/** @type {(piece: string, names: Names) => Term} */
export function term(piece, names) {
  const [, sign = "", core = ""] = CORE.exec(piece) ?? [];
  if (!/[\p{Alphabetic}\p{N}]/u.test(core)) return ofWords("", "", []);
  const lower = core.toLowerCase();
  const probes = certain(lower, names, isUpperCase(core));
  if (!probes) return ofWords(sign, core, possible(lower, names));
  const isHandle = core.startsWith("@");
  const mayBeName = isHandle || /^[a-z]+-\d{1,3}$/i.test(core);
  return {
    typed: core,
    text: "",
    probes,
    isKey: true,
    mayLead: !isHandle,
    isRequired: probes.every((it) => /^k:|^n:\d+ [a-z]/.test(it.prefix)),
    instead: mayBeName ? [{ ...ofWords(sign, core, []), isLiteral: true }] : undefined,
  };
}

/** @type {(sign: string, core: string, probes: Probe[]) => Term} */
function ofWords(sign, core, probes) {
  return {
    typed: sign.startsWith("-") ? sign + core : core,
    text: sign + core,
    probes,
    mayLead: /^\d{6,}$/.test(core),
    isRequired: /^[A-Z]+-\d+$/.test(core),
    isLiteral: /^[A-Z]+(-?\d{2,}|-\d)$/.test(core),
  };
}

/**
 * Whether it is a word unless the archive has it as a key, as with `ipv6`.
 * @param {Term} term
 */
export const isWordlike = (term) => !term.isKey && term.probes.every((it) => it.prefix.startsWith("k:"));

/** @param {Term} term */
export const isVersion = (term) => !term.isKey && term.probes.some((it) => it.prefix.startsWith("v:"));

/** @param {Term} term */
export const isCorrectable = (term) => !term.isExcluded && !term.isLiteral && isWordlike(term);
