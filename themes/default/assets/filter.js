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

/** @param {HTMLInputElement} input Its `data-filter` selects the items. */
export function attach(input) {
  const selector = input.dataset.filter ?? "";
  /** @type {ReturnType<typeof itemsOf> | undefined} */
  let items;
  const apply = () => {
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
    input.nextElementSibling?.replaceChildren(wanted.length > 0 ? `${shown} of ${items.length}` : "");
  };
  input.addEventListener("input", apply);
  if (input.value) apply();
}
