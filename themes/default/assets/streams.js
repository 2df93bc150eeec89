// What a key names is in each stream that has it in any way: listed, as a backport, or inherited.

import { numbers } from "./shards.js";

/** @import { Facets, Shards } from "./shards.js" */

/**
 * Those of `documents` that are in a stream that the filters ask for.
 * @param {Shards} shards
 * @param {Map<string, string[]>} filters
 * @param {number[]} documents
 */
export async function inStreams(shards, filters, documents) {
  /** @type {Promise<Facets[]>} */
  const loading = shards.file(shards.manifest.facets);
  const [facets, rows] = await Promise.all([loading, Promise.all(documents.map((it) => shards.row(it)))]);
  const isAsked = facets.flatMap(({ project, stream }) => {
    const isInProject = filters.get("project")?.includes(project) ?? true;
    return stream.map((name) => isInProject && filters.get("stream")?.includes(name.toLowerCase()));
  });
  return documents.filter((_, at) => {
    const ends = numbers(rows[at].streamRuns);
    return ends.some((first, place) => place % 2 === 0 && isAsked.slice(first, ends[place + 1] + 1).includes(true));
  });
}
