// Takes the keys out of any text, by the rules that src/site/answers/shapes.rs sends.

/** @typedef {{pattern: string, ignores_case: boolean, key: string}} Shape */
/** @typedef {{reports: [marks: string[], path: string[]][], noise: [string, string][], shapes: Shape[]}} Reading */
/** @typedef {{shapes: Shape[]}} Vocabulary The shapes of the site's own keys. */
/** @typedef {{written: string, key: string}} Found */

/**
 * Each key once, in the order of the text. Nothing where the text has none, unless it is a report that found nothing.
 * @type {(text: string, reading: Reading, vocabulary: Vocabulary) => Found[] | undefined}
 */
export function keysIn(text, reading, vocabulary) {
  const ofReport = findings(text, reading);
  const found = ofReport ?? byShape(text, reading.noise, [...vocabulary.shapes, ...reading.shapes]);
  if (!ofReport && found.length === 0) return undefined;
  return [...Map.groupBy(found, (it) => it.key).values()].map(([first]) => first);
}

/** @type {(text: string, reading: Reading) => Found[] | undefined} */
function findings(text, { reports }) {
  const report = attempt(() => JSON.parse(text));
  const [, path] = reports.find(([marks]) => marks.every((mark) => report?.[mark] !== undefined)) ?? [];
  if (!path) return undefined;
  let values = [report];
  for (const name of path) values = values.flatMap((value) => value?.[name] ?? []);
  const ids = values.filter((it) => typeof it === "string");
  return ids.length > 0 || !/cve-/i.test(text) ? ids.map((id) => ({ written: id, key: id.toLowerCase() })) : undefined;
}

/** @type {(text: string, noise: Reading["noise"], shapes: Shape[]) => Found[]} */
function byShape(text, noise, shapes) {
  const clean = noise.reduce((text, [pattern, other]) => text.replace(new RegExp(pattern, "g"), other), text);
  const matches = shapes.flatMap(({ pattern, ignores_case, key }) => {
    // The pattern of a tracker may have syntax that only Rust knows.
    const regex = attempt(() => new RegExp(pattern, ignores_case ? "dgim" : "dgm"));
    return [...(regex ? clean.matchAll(regex) : [])].map((found) => ({
      start: found.indices?.[1]?.[0] ?? 0,
      written: found[1],
      key: key.replace(/\$\{(\d)\}/g, (_, group) => found[group]).toLowerCase(),
    }));
  });
  const found = [];
  let end = 0;
  for (const { start, written, key } of matches.sort((a, b) => a.start - b.start)) {
    if (start < end || !written) continue;
    end = start + written.length;
    if (key) found.push({ written, key });
  }
  return found;
}

/** @type {<T>(work: () => T) => T | undefined} */
function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
