// Which documents pass each filter of a query, as src/site/search/filters.rs has it.

import { byCodePoint } from "./files.js";
import { exact } from "./identifier.js";
import { identifiers, NAMED } from "./keys.js";
import { numbers } from "./shards.js";

/** @import { Correction } from "./matching.js" */
/** @import { Facets, Shards } from "./shards.js" */
/** @typedef {Map<string, string[]>} Filters */

/**
 * @param {Shards} shards
 * @param {Filters} filters
 * @param {number[]} named The documents that the query's keys name.
 */
export async function matchFilters(shards, filters, named) {
  /** @type {Correction[]} */
  const corrections = [];
  const each = [...filters].map(async ([name, values]) => {
    /** @param {string[]} values */
    const match = (values) => {
      const probes = values.map((it) => exact(name, it));
      return identifiers(shards, probes);
    };
    const { scores, isFound } = await match(values);
    if (name === "stream" && named.length > 0) {
      for (const document of await inStreams(shards, filters, named)) scores[document] = NAMED;
    }
    const longer = name === "component" && !isFound ? await componentsContaining(shards, filters, values) : [];
    if (longer.length === 0) return scores;
    corrections.push({ typed: `component:${values.join(" or ")}`, searched: longer.map((it) => `component:${it}`) });
    return (await match(longer)).scores;
  });
  return { allowed: await Promise.all(each), corrections };
}

/** @type {(shards: Shards) => Promise<Facets[]>} */
const facetsOf = (shards) => shards.file(shards.manifest.facets);

/** @type {(filters: Filters, project: string) => boolean} */
const allowsProject = (filters, project) => filters.get("project")?.includes(project) ?? true;

/**
 * A value that is no component's name stands for those that have it in theirs.
 * @type {(shards: Shards, filters: Filters, values: string[]) => Promise<string[]>}
 */
async function componentsContaining(shards, filters, values) {
  const projects = (await facetsOf(shards)).filter((it) => allowsProject(filters, it.project));
  const names = new Set(projects.flatMap((it) => it.component).map((it) => it.toLowerCase()));
  return [...names].filter((name) => values.some((part) => name.includes(part))).sort(byCodePoint);
}

/**
 * What a key names is in each stream that has it in any way: listed, as a backport, or inherited.
 * @type {(shards: Shards, filters: Filters, documents: number[]) => Promise<number[]>}
 */
async function inStreams(shards, filters, documents) {
  const [facets, rows] = await Promise.all([facetsOf(shards), Promise.all(documents.map((it) => shards.row(it)))]);
  const isAsked = facets.flatMap(({ project, stream }) =>
    stream.map((name) => allowsProject(filters, project) && filters.get("stream")?.includes(name.toLowerCase())),
  );
  return documents.filter((_, at) => {
    const ends = numbers(rows[at].streamRuns);
    return ends.some((first, place) => place % 2 === 0 && isAsked.slice(first, ends[place + 1] + 1).includes(true));
  });
}
