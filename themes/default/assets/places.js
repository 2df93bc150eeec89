// The hashes of images. Each finds a release, and a place on its page, as src/site/search/places.rs has them.

import { numbers } from "./shards.js";

/** @import { Probe } from "./identifier.js" */
/** @import { Shards } from "./shards.js" */
/** @typedef {{term: string, document: number, text: string, anchor: string}} Place */

/** @type {(shards: Shards, probes: Probe[]) => Promise<Place[]>} */
export async function placesOf(shards, probes) {
  const entries = await shards.matching(await shards.file(shards.manifest.places), probes);
  return entries.flatMap(([term, lines]) =>
    lines.split("\n").map((line) => {
      const [document, image, event, anchor = `image-${image}`] = line.split("\t");
      return { term, document: numbers(document)[0], text: `${image}, ${event}`, anchor };
    }),
  );
}
