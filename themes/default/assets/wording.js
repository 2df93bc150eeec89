// Fills the gaps of the reasons in `answers/`, and escapes text for Markdown.

/**
 * When the values run out, the next is taken out of `spare`.
 * @type {(wording: string, values: string[], spare?: string[]) => string}
 */
export function filled(wording, values, spare = []) {
  let at = 0;
  return wording.replaceAll("{}", () => values[at++] ?? spare.shift() ?? "");
}

/**
 * Text that stays text in Markdown.
 * @param {string} text
 */
export function inert(text) {
  return text.replaceAll("\n", " ").replace(/[\\`*_[\]<>&|~]|^[#+-]/g, "\\$&");
}
