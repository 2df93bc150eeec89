// Cuts text into words, as src/site/search/tokens.rs does.

const MAX_CHARS = 64;
const LETTER = "[\\p{Alphabetic}\\p{N}]";
/** Thai, kana, Han and Hangul. */
const STANDS_ALONE = "[\\u0e00-\\u0e7f\\u3005-\\u30ff\\u3400-\\u9fff\\uac00-\\ud7af\\u{20000}-\\u{3ffff}]";

/** `c++`, `c#`, and the `.net` that is not that of `example.net`. */
const LANGUAGE = `[a-z]+\\+\\+|[cf]#(?!\\d)|(?<=(?<![a-z0-9])(?:asp|ado|vb)?)\\.net(?!(?!${STANDS_ALONE})${LETTER})`;

/** A dotted number without its `v`, a language, a run of letters and digits, or one character of a script with no spaces. */
export const WORD = new RegExp(`v?(\\d+(?:\\.\\d+)+)|${LANGUAGE}|(?:(?!${STANDS_ALONE})${LETTER})+|${LETTER}`, "giu");

/** @type {Record<string, string>} */
const PLAIN = { ß: "ss", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

/**
 * Lower case, without accents.
 * @param {string} text
 */
export function fold(text) {
  const lower = text.normalize("NFKD").toLowerCase();
  const bare = lower.replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  return bare.replace(/[ßøłđıς]/g, (letter) => PLAIN[letter]);
}

/** @param {string} folded */
export function words(folded) {
  return Array.from(folded.matchAll(WORD), ([word, number]) => [...(number ?? word)].slice(0, MAX_CHARS).join(""));
}
