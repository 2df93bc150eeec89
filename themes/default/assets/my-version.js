// "Is it in my version?" on an issue's page.

import { find, root } from "./dom.js";
import { remembering } from "./files.js";
import { Ancestry, findRelease, loadReleases } from "./lineage.js";

/** @import { Presence, Release } from "./lineage.js" */

const releasesOf = remembering((project) => loadReleases(root, project));

/** @param {HTMLFormElement} form */
export async function answer(form) {
  const typed = find("input", HTMLInputElement, form).value.trim();
  const [tone, text] = await releasesOf(form.dataset.project ?? "").then(
    (releases) => verdict(findRelease(releases, typed), typed, JSON.parse(form.dataset.presence ?? "")),
    () => ["warn", "The list of releases could not be loaded. Try again."],
  );
  Object.assign(find("output", HTMLOutputElement, form), { className: tone, value: text });
}

/**
 * @param {Release | undefined} release
 * @param {string} typed
 * @param {Presence[][]} fixes Each of the issue's changes, with its backports.
 */
function verdict(release, typed, fixes) {
  if (!release) return ["warn", `Version ${typed} is not in this archive.`];
  const ancestry = new Ancestry(release);
  const name = release.status ? `${release.version} (${release.status})` : release.version;
  const had = fixes.filter(ancestry.hasInAnyForm).length;
  if (had === fixes.length) return ["added", `Yes, ${name} has it.`];
  if (had > 0) return ["warn", `In part: ${name} has ${had} of its ${fixes.length} changes.`];
  if (fixes.flat().some(ancestry.contains)) return ["reverted", `It was reverted in or before ${name}.`];
  const gap = ancestry.releases.find((it) => it.gap)?.gap;
  return ["warn", `Not found in this archive for ${name}.${gap ? ` The archive lacks the notes of ${gap}.` : ""}`];
}
