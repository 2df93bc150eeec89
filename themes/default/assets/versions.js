// Finds the release of a version as people type it, by the spellings that src/site/data/spellings.rs has tried.

import { list, say } from "./words.js";

/** @import { Lineage, Release, Spellings } from "./lineage.js" */
/** @typedef {{version: string, place: number, release?: Release, numbers: number[]}} Point A version to ask about. */

/**
 * That release, or else the only build of that version, as 1.28.3+r1 is of 1.28.3. `1.28.x` is the latest of its stream.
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
    (builds.length === 1 ? builds[0] : latestOfStream(releases, wanted))
  );
}

/** @type {(releases: Release[], typed: string) => Release | undefined} */
function latestOfStream(releases, typed) {
  if (!/^\d+(\.\d+)*\.x$/.test(typed)) return undefined;
  /** @param {number[]} numbers */
  const beginsSo = (numbers) => numbersOf(typed).every((it, at) => it === (numbers[at] ?? 0));
  const shipped = releases.filter((it) => !it.status && beginsSo(numbersOf(it.version)));
  return shipped.findLast((it) => it.isFinal) ?? shipped.at(-1);
}

/**
 * The release of a version or, for one of plain numbers that the archive lacks, its place between two releases.
 * @type {(lineage: Lineage, typed: string) => Point | undefined}
 */
export function pointOf(lineage, typed) {
  const release = findRelease(lineage, typed);
  if (release) return pointOfRelease(release);
  return severalBuilds(lineage, typed) ? undefined : absentPoint(lineage, typed);
}

/**
 * The same, or else each build of that version, oldest first.
 * @type {(lineage: Lineage, typed: string) => Point[]}
 */
export function pointsOf(lineage, typed) {
  const point = pointOf(lineage, typed);
  return point ? [point] : buildsOf(lineage, typed).map(pointOfRelease);
}

/**
 * The projects that have that very version or, where none has, those that have builds of it.
 * @template {{lineage: Lineage}} Project
 * @param {Project[]} projects
 * @param {string} typed
 */
export function havingVersion(projects, typed) {
  const having = projects.filter((it) => pointsOf(it.lineage, typed)[0]?.release);
  const exact = having.filter(
    (it) =>
      buildsOf(it.lineage, typed).length === 0 || it.lineage.releases.some(({ version }) => version === plain(typed)),
  );
  return exact.length > 0 ? exact : having;
}

/** @type {(release: Release) => Point} */
export const pointOfRelease = (release) => ({ version: release.version, place: release.place, release, numbers: [] });

/** @type {(lineage: Lineage, version: string) => Point | undefined} */
export function absentPoint({ releases }, version) {
  if (!/^v?\d+(\.\d+)*$/i.test(version)) return undefined;
  const numbers = numbersOf(version);
  const earlier = releases.findLastIndex((it) => it.stream && !isBefore(numbers, numbersOf(it.version)));
  return { version, place: earlier + 0.5, numbers };
}

/** @param {string} version */
export function numbersOf(version) {
  return (/\d+(\.\d+)*/.exec(version.replace(/^\d+[!:]/, ""))?.[0] ?? "").split(".").map(Number);
}

/** @type {(ours: number[], theirs: number[]) => boolean} */
export function isBefore(ours, theirs) {
  const at = theirs.findIndex((number, at) => number !== (ours[at] ?? 0));
  return at >= 0 && (ours[at] ?? 0) < theirs[at];
}

/**
 * A sentence that lists the builds, where there are several.
 * @type {(lineage: Lineage, typed: string) => string | undefined}
 */
export function severalBuilds(lineage, typed) {
  const names = buildsOf(lineage, typed).map((it) => it.version);
  return names.length > 1 ? say("mine.several_builds", { version: typed, builds: list(names) }) : undefined;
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
