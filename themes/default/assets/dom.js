// What the pages' scripts share. Text enters a page here only as a text node, never as HTML.

import { say } from "./words.js";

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

/**
 * The query of a page with this state, which keeps the reader's versions.
 * @param {string[][]} state
 */
export function queryWith(state) {
  const versions = location.search.split(/[?&]/).filter((it) => it.startsWith("my="));
  const query = [String(new URLSearchParams(state)), ...versions].filter(Boolean).join("&");
  return query && `?${query}`;
}

/**
 * A query reads `+` as a space, which no version has. So a link that was typed by hand works too.
 * @param {string} value
 */
export const versionInUrl = (value) => value.trim().replaceAll(" ", "+");

/** Where `mine.js` keeps the reader's versions. Several sites may share a host. */
export const VERSIONS_KEY = `relsite-versions ${root.pathname}`;

/** Most readers have named no version, and are spared the scripts that answer for one. */
export function hasVersions() {
  try {
    if (localStorage.getItem(VERSIONS_KEY) || sessionStorage.getItem(VERSIONS_KEY)) return true;
  } catch {
    // Where storage is blocked, only the URL can have one.
  }
  return new URLSearchParams(location.search).has("my");
}

/**
 * @param {string} message
 * @param {() => void} retry
 */
export function failure(message, retry) {
  const button = element("button", { type: "button" }, say("common.retry"));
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
    button.textContent = say("common.copied");
    return true;
  } catch {
    button.textContent = say("common.copy_refused");
    return false;
  } finally {
    setTimeout(() => button.replaceChildren(button.dataset.label ?? ""), 1500);
  }
}

/**
 * Where the browser gives no clipboard, the text is offered for the reader to copy, in the place of any earlier offer.
 * @type {(parent: Element, text: string, rows: number) => void}
 */
export function offerToCopy(parent, text, rows) {
  const box = element("textarea", { readonly: "", rows: String(rows) }, text);
  parent.querySelector(".offer")?.remove();
  parent.append(element("label", { class: "offer" }, say("common.copy_by_hand"), box));
  box.select();
}
