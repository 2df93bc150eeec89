// The site's sentences. As a script is published, each key that it gives to `say` is replaced by that key's sentence in
// words.toml. So a key must be written out, in the call itself.

/** @typedef {Record<string, string | number | undefined>} Values */

/**
 * The sentence, with its placeholders filled. The value `count` chooses the plural form.
 * @type {(key: string, values?: Values) => string}
 */
export function say(key, values = {}) {
  const sentence = /** @type {string | Record<string, string>} */ (key);
  const count = Number(values.count);
  const text =
    typeof sentence === "string"
      ? sentence
      : (sentence[new Intl.PluralRules(sentence.language).select(count)] ?? sentence.other);
  return text.replace(/\{([^}]*)\}/g, (_, name) => (name === "count" ? thousands(count) : String(values[name] ?? "")));
}

/** @param {number} number */
export const thousands = (number) => number.toLocaleString("en").replaceAll(",", say("common.thousands_separator"));

/**
 * "a", "a and b", "a, b and c".
 * @param {string[]} items
 */
export function list(items) {
  const first = items.slice(0, -1).join(say("common.list_separator"));
  return first ? say("common.and", { first, last: items.at(-1) }) : items.join("");
}
