// Cuts text into words, as src/site/search/tokens.rs and joins.rs do.

/** @typedef {{text: string, parts: string[], join: number}} Word Folded. It has no parts unless it is camelCase. */

const MAX_CHARS = 64;
const MAX_PARTS = 16;
const LETTER = "[\\p{Alphabetic}\\p{N}]";
/** Thai, kana, Han and Hangul. */
const STANDS_ALONE = "[\\u0e00-\\u0e7f\\u3005-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\u{20000}-\\u{3ffff}]";

/** `c++`, `c#`, and the `.net` that is not that of `example.net`. */
const LANGUAGE = `[a-z]+\\+\\+|[cf]#(?!\\d)|(?<=(?<![a-z0-9])(?:asp|ado|vb)?)\\.net(?!(?!${STANDS_ALONE})${LETTER})`;

/** A dotted number without its `v`, a language, a run of letters and digits, or one character of a script with no spaces. */
export const WORD = new RegExp(`v?(\\d+(?:\\.\\d+)+)|${LANGUAGE}|(?:(?!${STANDS_ALONE})${LETTER})+|${LETTER}`, "giu");

/** A capital after a small letter, or one that begins a word after a capital or a digit, unlike the `Ls` of `URLs`. */
const HUMP = /(?<=\p{Lower})(?=\p{Upper})|(?<=[\p{Upper}\d])(?=\p{Upper}(?![sv](?!\p{Lower}))\p{Lower})/u;

/** What stands before a word, by the numbers that the index stores. */
export const Join = { none: 0, hump: 1, hyphen: 2, underscore: 3, dot: 4, path: 5, flag: 6, sigil: 7 };

/** @type {Record<string, string>} */
const PLAIN = { ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/** @param {string} text */
function withoutAccents(text) {
  const bare = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  return bare.normalize("NFC");
}

/**
 * Lower case, without accents.
 * @param {string} text
 */
export function fold(text) {
  const lower = withoutAccents(text).toLowerCase();
  return lower.replace(/[ßøłđıς]/g, (letter) => PLAIN[letter]);
}

/**
 * Each word as it is written, with what joins it to the last.
 * @type {(text: string) => [word: string, join: number][]}
 */
export function writtenWords(text) {
  const bare = withoutAccents(text);
  let lastEnd = 0;
  return Array.from(bare.matchAll(WORD), ({ 0: word, 1: number, index }) => {
    const join = joinOf(bare.slice(lastEnd, index), lastEnd > 0);
    lastEnd = index + word.length;
    return [number ?? word, join];
  });
}

/** @type {(gap: string, followsWord: boolean) => number} */
function joinOf(gap, followsWord) {
  if (followsWord) {
    if (gap === "-") return Join.hyphen;
    if (/^__?$/.test(gap)) return Join.underscore;
    if (gap === ".") return Join.dot;
    if (/^(::|\\\\|->|[:/\\=#$])$/.test(gap)) return Join.path;
  }
  if (gap.endsWith("-")) return Join.flag;
  return /[@$.:_]$/.test(gap) ? Join.sigil : Join.none;
}

/** @type {(text: string) => Word[]} */
export function words(text) {
  /** @param {string} word */
  const folded = (word) => [...fold(word)].slice(0, MAX_CHARS).join("");
  return writtenWords(text).map(([word, join]) => {
    const parts = word.split(HUMP);
    return { text: folded(word), parts: parts.length > 1 && parts.length <= MAX_PARTS ? parts.map(folded) : [], join };
  });
}

/** @param {Word} word */
export const isCode = (word) => word.join !== Join.none || word.parts.length > 0;
