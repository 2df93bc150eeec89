// Reads the folder `answers/`, which src/site/answers/ writes, as src/cli/ask/records.rs does.

import { root } from "./dom.js";
import { byCodePoint, fetchJson, remembering } from "./files.js";

/** @import { Reading, Vocabulary } from "./pasted.js" */
/** @import { Answer, PackedAnswers, Wordings } from "./verdicts.js" */
/** @typedef {{name: string, title: string, slug: string, repository: string, follows_whole_numbers: boolean}} Project */
/** @typedef {{label: string, title: string | null, severity: string | null, url: string}} Advisory */
/** @typedef {{packed: PackedAnswers, names: string[], advisory?: Advisory}} Entry The answers for one key in one project. */
/**
 * @typedef {object} Shard
 * @property {string} prefix
 * @property {Record<string, string | PackedAnswers[]>} keys A text is another key, which has the answers.
 * @property {string[]} names
 * @property {Record<string, Advisory>} [advisories]
 */
/**
 * @typedef {object} Manifest
 * @property {number} format
 * @property {Project[]} projects
 * @property {string} releases
 * @property {[first: string, file: string][]} files
 * @property {Wordings} wordings
 * @property {Vocabulary & {hosts: string[], bugzilla: string | null}} vocabulary
 * @property {{reading: Reading, worst_first: Answer[], most_severe_first: string[]}} for_pages
 */

const FORMAT = 1;
const COMMIT = "commit ";
const MIN_HASH_DIGITS = 7;

export class Answers {
  /** As they are published now, since a release may have come out after the page was opened. */
  static async open() {
    const manifest = await fetchJson(new URL("answers/index.json", root), "no-cache");
    if (manifest.format !== FORMAT) throw new Error("the site has another format now");
    return new Answers(manifest);
  }

  /** @param {Manifest} manifest */
  constructor(manifest) {
    this.manifest = manifest;
    this.file = remembering((name) => fetchJson(new URL(`answers/${name}`, root)));
  }

  /** @param {string} slug */
  project(slug) {
    const project = this.manifest.projects.find((it) => it.slug === slug);
    if (!project) throw new Error("the site no longer has the project");
    return project;
  }

  /**
   * Nothing where neither the project nor one that it ships knows the key, which is in lower case.
   * @param {string} key
   * @param {Project} project
   * @returns {Promise<Entry | undefined>}
   */
  async entry(key, project) {
    const found = await Promise.all(this.candidates(key, project).map((it) => this.follow(it, project)));
    return found.find(Boolean);
  }

  /**
   * @param {string} key
   * @param {Project} project
   */
  candidates(key, { repository }) {
    const { hosts, bugzilla } = this.manifest.vocabulary;
    if (/^[#!]/.test(key)) return [repository + key];
    if (/^[0-9a-f]{7,64}$/.test(key)) return [key, COMMIT + key];
    return [key.replace(` (${bugzilla})`, ""), ...(key.includes("/") ? hosts.map((host) => `${host}/${key}`) : [])];
  }

  /**
   * @param {string} key
   * @param {Project} project
   * @returns {Promise<Entry | undefined>}
   */
  async follow(key, project) {
    const group = key.startsWith(COMMIT) ? key.slice(0, COMMIT.length + MIN_HASH_DIGITS) : key;
    const [, file] = this.manifest.files.findLast(([first]) => byCodePoint(first, group) <= 0) ?? [];
    if (!file) return undefined;
    /** @type {Shard} */
    const shard = await this.file(file);
    const whole = key.startsWith(COMMIT) ? onlyCommit(shard, key) : key;
    const rest = whole?.startsWith(shard.prefix) ? whole.slice(shard.prefix.length) : undefined;
    const entry = rest !== undefined && Object.hasOwn(shard.keys, rest) ? shard.keys[rest] : [];
    if (typeof entry === "string") return this.follow(entry, project);
    const packed = entry.find(([slug]) => shard.names[slug] === project.slug);
    return packed && { packed, names: shard.names, advisory: shard.advisories?.[key] };
  }
}

/**
 * Either hash may be the shortened one. One that may mean two commits means none.
 * @type {(shard: Shard, key: string) => string | undefined}
 */
function onlyCommit({ prefix, keys }, key) {
  const all = Object.keys(keys).map((rest) => prefix + rest);
  const fitting = all.filter((it) => it.startsWith(COMMIT) && (it.startsWith(key) || key.startsWith(it)));
  return fitting.find((longest) => fitting.every((it) => longest.startsWith(it)));
}
