// What the pages' scripts share. Text enters a page here only as a text node, never as HTML.

/** The site's root. */
export const root = new URL(document.documentElement.dataset.root ?? "", location.href);

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  fill(made, children);
  return made;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) if (child) parent.append(child);
}

/**
 * @param {string} address From the site's root, or whole.
 * @param {Child} label
 */
export function link(address, label, className = "") {
  return element("a", { href: new URL(address, root).href, class: className }, label);
}

/**
 * An element that the template must have.
 * @template {Element} Kind
 * @param {string} selector
 * @param {new () => Kind} kind
 * @param {ParentNode} within
 */
export function find(selector, kind, within = document) {
  const found = within.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

/** @param {number} number */
export const thousands = (number) => number.toLocaleString("en");

/**
 * "1 change", "2,048 changes".
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * @param {string} message
 * @param {() => void} retry
 */
export function failure(message, retry) {
  const button = element("button", { type: "button" }, "Retry");
  button.onclick = retry;
  return element("p", { class: "notice" }, `${message} `, button);
}

/**
 * Puts text on the clipboard, and has the button say how that went. The result is whether it did.
 * @param {HTMLElement} button
 * @param {string} text
 */
export async function copy(button, text) {
  button.dataset.label ??= button.textContent ?? "";
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
    return true;
  } catch {
    button.textContent = "Not allowed";
    return false;
  } finally {
    setTimeout(() => button.replaceChildren(button.dataset.label ?? ""), 1500);
  }
}

/**
 * Where the browser gives no clipboard, the text is offered for the reader to copy, in the place of any earlier offer.
 * @type {(parent: Element, label: string, text: string, rows: number) => void}
 */
export function offerToCopy(parent, label, text, rows) {
  const box = element("textarea", { readonly: "", rows: String(rows) }, text);
  parent.querySelector(".offer")?.remove();
  parent.append(element("label", { class: "offer" }, label, box));
  box.select();
}
