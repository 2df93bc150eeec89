// Shows what several releases repeat only once, as src/answer/repeats.rs does.

/** @import { Action } from "./comparison.js" */

/**
 * An action goes where earlier ones have said all of it, and so does each point of a longer one.
 * @param {Action[]} actions
 */
export function withoutRepeats(actions) {
  /** @type {Map<string, Action>} */
  const shown = new Map();
  return actions.flatMap((whole) => {
    if (whole.scope === "between") return whole;
    const { title, change, release, parts, points = [] } = whole;
    const subject = change?.components.join(", ") ?? title ?? "";
    /** @param {string[]} parts */
    const keys = (parts) => lines(parts).map((line) => `${subject}\n${line}`);
    /** @param {string[]} parts */
    const isRepeat = (parts) => {
      const earlier = keys(parts).map((key) => shown.get(key));
      if (earlier.length === 0 || earlier.includes(undefined)) return false;
      for (const it of earlier) if (it && it.release !== release) it.repeatedUpTo = release.version;
      return true;
    };
    const rest = points.filter((it) => it.isContext || !isRepeat(it.parts));
    const isCut = rest.length < points.length;
    if (isCut ? rest.every((it) => it.isContext) : isRepeat(parts)) return [];
    const action = { ...whole };
    if (isCut) {
      action.parts = joined([[title ?? ""], ...rest.map((it) => it.parts)]);
      action.html = rest.map((it) => `<div>${it.html}</div>`).join("");
    }
    for (const key of [whole, ...points].flatMap((it) => keys(it.parts))) if (!shown.has(key)) shown.set(key, action);
    return action;
  });
}

/**
 * A block of code counts as one line.
 * @param {string[]} parts
 */
const lines = (parts) => parts.flatMap((part, at) => (at % 2 === 0 ? part.split("\n") : part)).filter(Boolean);

/**
 * Each text is words and code by turns, and so is the result.
 * @param {string[][]} texts
 */
function joined(texts) {
  const parts = [""];
  for (const [words, ...rest] of texts) parts.push(`${parts.pop()}\n${words}`.trim(), ...rest);
  return parts;
}
