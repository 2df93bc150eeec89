// The reader's own version of each project. It is kept in the browser and in the URL, and shown under the header.
//
// What the reader types is saved for good. What comes with a link holds only for that tab, so that opening a
// colleague's link does not replace the reader's own.

import { element, fill, root, VERSIONS_KEY, versionInUrl } from "./dom.js";
import { say } from "./words.js";

/** @typedef {{slug: string, version: string, title?: string}} Mine */
/** @typedef {"localStorage" | "sessionStorage"} Store */

const IN_URL = /^([\w.-]{1,200})@([\w.+~:!^-]{1,100})$/;

/** @type {Map<string, Mine>} */
const versions = new Map();
const bar = element("p", { class: "mine" });

/** By the slug of their project. */
export const mine = () => versions;

/** @param {() => void} listener It is called at once, and whenever a version is set or forgotten. */
export function follow(listener) {
  addEventListener("relsite-versions", listener);
  listener();
}

/** @param {Mine} own */
export function remember(own) {
  write("localStorage", own.slug, own);
  write("sessionStorage", own.slug);
  versions.set(own.slug, own);
  announce();
}

/** @param {Mine} own */
function forget({ slug, version }) {
  const saved = read("localStorage").find((it) => it.slug === slug && it.version !== version);
  write("localStorage", slug, saved);
  write("sessionStorage", slug);
  if (saved) versions.set(slug, saved);
  else versions.delete(slug);
  announce();
}

/** @type {(store: Store) => Mine[]} */
function read(store) {
  try {
    return JSON.parse(window[store].getItem(VERSIONS_KEY) ?? "[]");
  } catch {
    return [];
  }
}

/** @type {(store: Store, slug: string, own?: Mine) => void} */
function write(store, slug, own) {
  const all = [...read(store).filter((it) => it.slug !== slug), ...(own ? [own] : [])];
  try {
    if (all.length > 0) window[store].setItem(VERSIONS_KEY, JSON.stringify(all));
    else window[store].removeItem(VERSIONS_KEY);
  } catch {
    // Where storage is blocked, the URL still has the version.
  }
}

/** @param {Mine} own */
function chip(own) {
  const name = `${own.title ?? own.slug} ${own.version}`;
  const button = element("button", { type: "button", "aria-label": say("mine.forget", { version: name }) }, name);
  button.onclick = () => forget(own);
  return button;
}

function drawBar() {
  fill(bar, [element("span", {}, say("mine.label")), ...[...versions.values()].map(chip)]);
  bar.hidden = versions.size === 0;
}

function announce() {
  drawBar();
  const all = [...versions.values()];
  const url = new URL(location.href);
  const others = url.search.split(/[?&]/).filter((it) => it && !it.startsWith("my="));
  url.search = [...others, ...all.map((it) => `my=${it.slug}@${encodeURIComponent(it.version)}`)].join("&");
  if (url.href !== location.href) history.replaceState(history.state, "", url);
  dispatchEvent(new Event("relsite-versions"));
}

function restore() {
  versions.clear();
  for (const own of [...read("localStorage"), ...read("sessionStorage")]) versions.set(own.slug, own);
}

/**
 * Takes a version from the URL. The title of its project follows once it has been fetched.
 * @param {string} written
 */
async function adopt(written) {
  const [, slug, version] = IN_URL.exec(versionInUrl(written)) ?? [];
  if (!slug || versions.get(slug)?.version === version) return;
  /** @type {Mine} */
  const own = { slug, version };
  versions.set(slug, own);
  write("sessionStorage", slug, own);
  const { loadLineage } = await import("./lineage.js");
  own.title = (await loadLineage(root, slug).catch(() => undefined))?.names[1];
  if (versions.get(slug) !== own) return;
  write("sessionStorage", slug, own);
  drawBar();
}

restore();
// The URL of a page that the reader goes back to may have a version that has been forgotten since.
const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if (navigation?.type !== "back_forward") for (const it of new URLSearchParams(location.search).getAll("my")) adopt(it);
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  restore();
  announce();
});
document.querySelector(".top")?.append(bar);
announce();
