// The instant filter of a long list.

import { fold } from "./tokens.js";

/**
 * Each item with the text that it is found by, which takes in its section's heading.
 * @param {string} selector
 */
function itemsOf(selector) {
  const items = [];
  let heading = "";
  for (const node of document.querySelectorAll(`article :is(h2, h3, h4), ${selector}`)) {
    if (node instanceof HTMLHeadingElement) heading = node.textContent ?? "";
    else if (node instanceof HTMLElement) items.push({ node, text: fold(`${heading} ${node.textContent}`) });
  }
  return items;
}

/**
 * Hides the blocks of a note that have no match, and the headings above only such blocks.
 * @param {Element} article
 * @param {string} selector
 * @param {boolean} isFiltering
 */
function hideEmptySections(article, selector, isFiltering) {
  // Going upwards, a heading stays if a match has been seen since the last heading of its level or above.
  let deepest = 0;
  for (const block of [...article.children].reverse()) {
    if (!(block instanceof HTMLElement) || block.matches(".filter")) continue;
    const level = block instanceof HTMLHeadingElement ? Number(block.tagName[1]) : 7;
    const stays = level < 7 ? level < deepest : block.querySelector(`${selector}:not([hidden])`) !== null;
    block.hidden = isFiltering && !stays;
    if (stays) deepest = level;
    if (stays && isFiltering && block instanceof HTMLDetailsElement) block.open = true;
  }
}

/**
 * Hides each link of the outline whose heading is hidden, and has the others count what is left below theirs.
 * @param {Element} article
 * @param {string} selector
 */
function narrowOutline(article, selector) {
  const links = [...document.querySelectorAll(".outline a")];
  const byAnchor = new Map(links.map((link) => [link.getAttribute("href"), link]));
  /** @type {Map<Element | undefined, number>} */
  const counts = new Map();
  let link;
  for (const node of article.querySelectorAll(`h2, h3, ${selector}:not([hidden])`)) {
    if (!(node instanceof HTMLHeadingElement)) {
      counts.set(link, (counts.get(link) ?? 0) + 1);
    } else if (byAnchor.has(`#${node.id}`)) {
      link = byAnchor.get(`#${node.id}`);
      link?.toggleAttribute("hidden", node.closest("[hidden]") !== null);
    }
  }
  for (const it of links) it.querySelector("span")?.replaceChildren(String(counts.get(it) ?? ""));
}

/** A browser counts only the items that it shows. */
function fixNumbers() {
  for (const list of document.querySelectorAll("ol.changes")) {
    const start = Number(list.getAttribute("start"));
    for (const [at, item] of [...list.children].entries()) item.setAttribute("value", String(start + at));
  }
}

/** @param {HTMLInputElement} input Its `data-filter` selects the items. */
export function attach(input) {
  const selector = input.dataset.filter ?? "";
  /** @type {ReturnType<typeof itemsOf> | undefined} */
  let items;
  const apply = () => {
    if (!items) fixNumbers();
    items ??= itemsOf(selector);
    const wanted = fold(input.value).split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const { node, text } of items) {
      const matches = wanted.every((word) => text.includes(word));
      if (node.hidden === matches) node.hidden = !matches;
      if (matches) shown++;
    }
    const article = input.closest("article");
    if (article) hideEmptySections(article, selector, wanted.length > 0);
    if (article) narrowOutline(article, selector);
    input.nextElementSibling?.replaceChildren(wanted.length > 0 ? `${shown} of ${items.length}` : "");
  };
  input.addEventListener("input", apply);
  // A link to something that the filter hides ends the filter.
  addEventListener("hashchange", () => {
    const target = document.querySelector(":target");
    if (!target?.closest("[hidden]")) return;
    input.value = "";
    apply();
    target.scrollIntoView();
  });
  if (input.value) apply();
}
