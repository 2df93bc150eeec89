// "Is it in my version?" on an issue's page.

import { find, root } from "./dom.js";
import { remembering } from "./files.js";
import { findRelease, loadReleases } from "./lineage.js";
import { lineOf, lookingUpAt } from "./timeline.js";

/** @import { Release } from "./lineage.js" */
/** @import { Timeline } from "./timeline.js" */
/** @typedef {{is: "yes" | "reverted" | "not-found"} | {is: "in-part", had: number, of: number}} Verdict */

const releasesOf = remembering((project) => loadReleases(root, project));

/** @param {HTMLFormElement} form */
export async function answer(form) {
  const typed = find("input", HTMLInputElement, form).value.trim();
  const [tone, text] = await releasesOf(form.dataset.project ?? "").then(
    (releases) => inWords(findRelease(releases, typed), typed, JSON.parse(form.dataset.verdicts ?? "")),
    () => ["warn", "The list of releases could not be loaded. Try again."],
  );
  Object.assign(find("output", HTMLOutputElement, form), { className: tone, value: text });
}

/**
 * @param {Release | undefined} release
 * @param {string} typed
 * @param {Timeline<Verdict>} verdicts
 */
function inWords(release, typed, verdicts) {
  if (!release) return ["warn", `Version ${typed} is not in this archive.`];
  const name = release.status ? `${release.version} (${release.status})` : release.version;
  const verdict = lookingUpAt(release)(verdicts);
  if (verdict.is === "yes") return ["added", `Yes, ${name} has it.`];
  if (verdict.is === "in-part") return ["warn", `In part: ${name} has ${verdict.had} of its ${verdict.of} changes.`];
  if (verdict.is === "reverted") return ["reverted", `It was reverted in or before ${name}.`];
  const gap = lineOf(release).find((it) => it.gap)?.gap;
  return ["warn", `Not found in this archive for ${name}.${gap ? ` The archive lacks the notes of ${gap}.` : ""}`];
}
