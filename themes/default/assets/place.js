// Keeps the reader's place across Reload and Back. The browser counts pixels, which fails where a list is drawn late
// or laid out only when in view, so this remembers an item.

/** Lists near the item are laid out over the next frames, and move it. */
const SETTLING_FRAMES = 8;

/**
 * @param {string} selector That of the items.
 * @param {string} [focusable] What takes the focus again, in the item that had it.
 */
export function keepPlace(selector, focusable) {
  const key = () => `relsite-place ${location.pathname}${location.search}`;
  const items = () => [...document.querySelectorAll(selector)];

  function remember() {
    const { left, width } = (document.querySelector(".text, .results") ?? document.body).getBoundingClientRect();
    let item;
    for (let y = 1; !item && scrollY > 0 && y < innerHeight; y += 12) {
      item = document.elementFromPoint(left + width / 2, y)?.closest(selector);
    }
    const focused = items().findIndex((it) => it.contains(document.activeElement));
    const place = item ? [focused, item.id, items().indexOf(item), item.getBoundingClientRect().top] : [focused];
    try {
      sessionStorage.setItem(key(), JSON.stringify(place));
    } catch {
      // Where storage is blocked, the browser's own guess holds.
    }
  }

  async function restore() {
    try {
      const [focused, id, at, top] = JSON.parse(sessionStorage.getItem(key()) ?? "[]");
      const link = focusable && items()[focused]?.querySelector(focusable);
      if (link instanceof HTMLElement) link.focus({ preventScroll: true });
      const item = document.getElementById(id) ?? items()[at];
      // This lays out the item's list. Until then the item may lie below the height that the list is guessed to have.
      item?.scrollIntoView();
      for (let frame = 0; item && frame < SETTLING_FRAMES; frame++) {
        scrollBy(0, item.getBoundingClientRect().top - top);
        await new Promise(requestAnimationFrame);
      }
    } catch {
      // The same.
    }
  }

  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  document.documentElement.dataset.keepsPlace = "";
  addEventListener("pagehide", remember);
  return { remember, restore, isReturning: navigation?.type !== "navigate" };
}
