// The instant filter of a long list.

import { element } from "./dom.js";
import { fold } from "./tokens.js";
import { say, thousands } from "./words.js";

/**
 * Each item with the text that it is found by, which takes in its category and every heading above it.
 * @param {string} selector
 */
function itemsOf(selector) {
  const items = [];
  /** @type {string[]} By level. */
  const headings = [];
  for (const node of document.querySelectorAll(`article :is(h2, h3, h4, h5, h6), ${selector}`)) {
    if (node instanceof HTMLHeadingElement) {
      const level = Number(node.tagName[1]);
      headings.length = level;
      headings[level] = node.textContent ?? "";
    } else if (node instanceof HTMLElement) {
      items.push({ node, text: fold([...headings, node.className, node.textContent].join(" ")) });
    }
  }
  return items;
}

/**
 * Turns the counts of a release's categories into buttons, of which one at a time may be pressed.
 * @param {() => void} onChange
 */
function categoryButtons(onChange) {
  const buttons = [...document.querySelectorAll("span[data-category]")].map((chip) => {
    const category = chip.getAttribute("data-category") ?? "";
    const attributes = { type: "button", class: chip.className, value: category, "aria-pressed": "false" };
    const button = element("button", attributes, chip.textContent);
    button.onclick = () => {
      for (const it of buttons) it.ariaPressed = String(it === button && it.ariaPressed === "false");
      onChange();
    };
    chip.replaceWith(button);
    return button;
  });
  return buttons;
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
    if (!(block instanceof HTMLElement) || block.matches(".filter, .tools")) continue;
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
    const pressed = buttons.find((it) => it.ariaPressed === "true")?.value;
    // "Other" has every change that no other button counts.
    const categoryOf = (/** @type {Element} */ item) =>
      buttons.find((it) => it.value === item.className)?.value ?? "other";
    const isFiltering = wanted.length > 0 || pressed !== undefined;
    let shown = 0;
    for (const { node, text } of items) {
      const matches =
        wanted.every((word) => text.includes(word)) && (!pressed || (node.id !== "" && categoryOf(node) === pressed));
      if (node.hidden === matches) node.hidden = !matches;
      if (matches) shown++;
    }
    const article = input.closest("article");
    if (article) hideEmptySections(article, selector, isFiltering);
    if (article) narrowOutline(article, selector);
    input.nextElementSibling?.replaceChildren(
      isFiltering ? say("common.matches", { count: shown, total: thousands(items.length) }) : "",
    );
  };
  const buttons = categoryButtons(apply);
  input.addEventListener("input", apply);
  // A link to something that the filter hides ends the filter.
  addEventListener("hashchange", () => {
    const target = document.querySelector(":target");
    if (!target?.closest("[hidden]")) return;
    input.value = "";
    for (const it of buttons) it.ariaPressed = "false";
    apply();
    target.scrollIntoView();
  });
  if (input.value) apply();
}
