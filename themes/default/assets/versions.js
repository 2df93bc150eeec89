// Finds the release of a version as people type it, by the spellings that src/site/data/spellings.rs has tried.

/** @import { Lineage, Release, Spellings } from "./lineage.js" */

/**
 * That release, or else the only build of that version, as 1.28.3+r1 is of 1.28.3.
 * @type {(lineage: Lineage, typed: string) => Release | undefined}
 */
export function findRelease(lineage, typed) {
  const { releases, spellings } = lineage;
  const wanted = plain(typed);
  if (wanted === "latest") return releases.find((it) => it.isLatest);
  const builds = buildsOf(lineage, typed);
  const isWanted = spelledAs(wanted, spellings);
  return (
    releases.find((it) => it.version === typed.trim()) ??
    releases.find((it) => it.version.toLowerCase() === wanted) ??
    releases.find((it) => isWanted(it.version)) ??
    (builds.length === 1 ? builds[0] : undefined)
  );
}

/**
 * A sentence that lists the builds, where there are several.
 * @type {(lineage: Lineage, typed: string) => string | undefined}
 */
export function severalBuilds(lineage, typed) {
  const names = buildsOf(lineage, typed).map((it) => it.version);
  return names.length > 1 ? `${typed} has several builds: ${new Intl.ListFormat("en-GB").format(names)}.` : undefined;
}

/** @type {(lineage: Lineage, typed: string) => Release[]} */
function buildsOf({ releases, spellings }, typed) {
  const isWanted = spelledAs(plain(typed), spellings);
  return releases.filter((it) => it.buildOf && isWanted(it.buildOf));
}

/** @type {(typed: string, spellings: Spellings) => (version: string) => boolean} */
function spelledAs(typed, { ignored, openings }) {
  const patterns = ignored.map((pattern) => new RegExp(pattern, "g"));
  /** @param {string} version */
  const parts = (version) => {
    const [, numbers, opening, rest] = /^((?:\d+[!:])?\d+(?:\.\d+)*|)([^\d+]*)(.*)$/s.exec(version) ?? [];
    return { numbers: patterns.reduce((text, pattern) => text.replace(pattern, ""), numbers), opening, rest };
  };
  const wanted = parts(typed);
  return (version) => {
    const { numbers, opening, rest } = parts(version.toLowerCase());
    const spellings = [opening, ...(Object.hasOwn(openings, opening) ? openings[opening] : [])];
    return numbers === wanted.numbers && rest === wanted.rest && spellings.includes(wanted.opening);
  };
}

/** @param {string} typed */
function plain(typed) {
  return typed
    .trim()
    .toLowerCase()
    .replace(/^v\.*(?=\d)/, "");
}
