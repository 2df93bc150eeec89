// "What should I upgrade to?" on the home page and on a project's page.

import { root } from "./dom.js";
import { loadLineage } from "./lineage.js";
import { linkToComparison } from "./reply.js";
import { findRelease, numbersOf } from "./versions.js";
import { say } from "./words.js";

/** @type {(slug: string) => Promise<import("./reply.js").Answerer>} */
export async function answerer(slug) {
  const lineage = await loadLineage(root, slug);
  /** @type {import("./reply.js").AnswerOne} */
  async function answer(point, version) {
    const latest = findRelease(lineage, "latest");
    if (!latest) return { answer: "unknown", headline: say("home.no_releases") };
    if (point.release === latest) return { answer: "yes", headline: say("mine.is_latest", { version }) };
    if (point.place > latest.place)
      return { answer: "note", headline: say("mine.is_ahead", { version, latest: latest.version }) };
    /** @param {string} stream */
    const isOwn = (stream) =>
      point.release ? point.release.stream === stream : numbersOf(stream).every((it, at) => it === point.numbers[at]);
    const patch = lineage.releases.findLast((it) => it.isFinal && it.place > point.place && isOwn(it.stream));
    const latestIs = say("mine.latest_is", { latest: latest.version });
    const actions = linkToComparison(slug, lineage, point, (patch ?? latest).version);
    if (!patch) return { answer: "note", headline: latestIs, reason: say("mine.has_no_patch", { version }), actions };
    const headline = say("mine.has_patch", { patch: patch.version, stream: patch.stream });
    return { answer: "likely", headline, reason: patch === latest ? "" : latestIs, actions };
  }
  return { lineage, answer };
}
