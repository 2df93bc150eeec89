// The controls of the search page's filters. The query is the only state, and they read it and write it.

import { fill } from "./dom.js";
import { currentIndex } from "./fresh.js";
import { PIECE } from "./query.js";

/** @import { Facets } from "./shards.js" */

/**
 * @param {HTMLFormElement} form
 * @param {string} query
 */
export function sync(form, query) {
  const pieces = [...query.matchAll(PIECE)];
  for (const control of form.elements) {
    if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement)) continue;
    const piece = pieces.find(([, name]) => name?.toLowerCase() === control.name);
    const value = (piece?.[2] ?? piece?.[3] ?? "").toLowerCase();
    if (control instanceof HTMLInputElement && control.type === "checkbox") control.checked = value === control.value;
    else control.value = value;
  }
}

/**
 * The query with this value for a filter, or without the filter if the value is empty.
 * @type {(query: string, name: string, typed: string) => string}
 */
export function withFilter(query, name, typed) {
  const value = typed.replaceAll('"', "").trim();
  const rest = query.replace(PIECE, (piece, filter) => (filter?.toLowerCase() === name ? "" : piece));
  return `${value && `${name}:${/\s/.test(value) ? `"${value}"` : value}`} ${rest.trim()}`.trim();
}

/**
 * Offers what finds something in the project that is chosen. If the index is out of reach, a search will say so.
 * @param {HTMLFormElement} form
 */
export async function suggest(form) {
  /** @type {Facets[] | undefined} */
  const all = await currentIndex()
    .then((shards) => shards.file(shards.manifest.facets))
    .catch(() => undefined);
  if (!all) return;
  const chosen = all.filter((it) => ["", it.project].includes(form.project?.value ?? ""));
  const streams = chosen.flatMap((it) => it.stream.toReversed());
  const components = chosen.flatMap((it) => it.component).sort();
  for (const [name, values] of Object.entries({ streams, components })) {
    const list = form.querySelector(`#${name}`);
    if (list)
      fill(
        list,
        [...new Set(values)].map((value) => new Option(value, value)),
      );
  }
  for (const option of form.querySelectorAll("[name=is] option:not(:first-child)")) {
    option.toggleAttribute("disabled", !chosen.some((it) => it.is.includes(option.getAttribute("value") ?? "")));
  }
}
