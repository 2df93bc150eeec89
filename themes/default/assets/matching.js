// Matches the words of a term, as src/site/search/matching.rs does: a reading that finds nothing gives way to the next.

import { exact } from "./identifier.js";
import { Phrases, sideBySide } from "./phrase.js";
import { isEmpty } from "./ranking.js";
import { isCorrectable } from "./term.js";
import { isCode, WORD, words } from "./tokens.js";

/** @import { Match } from "./ranking.js" */
/** @import { Word } from "./tokens.js" */
/** @typedef {{typed: string, searched: string[]}} Correction */
/** @typedef {{doubted?: string} | undefined} Spelling With none, no word is corrected. A doubted word always is. */

const COMPLETED = 0.01;
const ERROR_WEIGHT = 4;

export class Matcher extends Phrases {
  /**
   * Adds what the words of a term match to what its identifiers do, or else gives the terms that stand in for it.
   * @param {Match} it
   * @param {Spelling} spelling
   * @returns {Promise<Match[]>}
   */
  async read(it, spelling) {
    const { term, scores } = it;
    const own = words(term.text);
    const qualified = own.length > 1 || it.isExcluded ? await import("./qualified.js") : undefined;
    if (it.isExcluded && !(await qualified?.isFlag(this, term))) {
      this.addScores(own, await this.ofAll(own), scores);
      return [it];
    }
    it.isExcluded = false;
    await this.matchWords([own, ...(qualified?.namesIn(term) ?? [])], Boolean(term.isOpen), scores);
    if (term.namesError) it.scores = scores.map((score) => score * ERROR_WEIGHT);
    const isDoubted = own.some((word) => word.text === spelling?.doubted);
    if (spelling && isCorrectable(term) && !it.isFound && (isDoubted || isEmpty(it))) {
      await (await import("./spelling.js")).matchCorrected(this, it, spelling.doubted);
    }
    const others = isEmpty(it) ? (term.instead ?? qualified?.lastPart(term)) : undefined;
    return (others && (await (await import("./stand-ins.js")).standIns(this, term, others, spelling))) ?? [it];
  }

  /**
   * By its words, by each name inside it, and by what its last word may be the start of.
   * @param {Word[][]} names Its own words come first.
   * @param {boolean} isOpen
   * @param {Float32Array} scores
   */
  async matchWords(names, isOpen, scores) {
    const [own] = names;
    const last = own.at(-1);
    const open = isOpen && last && !/^\d/.test(last.text) ? own.map((word) => this.ofWord(word, word === last)) : [];
    const [completed, ...spans] = await Promise.all([
      Promise.all(open).then((each) => sideBySide(own, each)),
      ...names.map((it) => this.ofAll(it)),
    ]);
    for (const [at, it] of names.entries()) this.addScores(it, spans[at], scores);
    for (const { document } of completed) scores[document] = Math.max(scores[document], COMPLETED);
  }

  /**
   * The component whose name is the query's words.
   * @param {Match[]} matches
   */
  asComponent(matches) {
    const all = matches.flatMap((it) => (it.isExcluded ? [] : words(it.term.text)));
    return exact("c", all.map((word) => word.text).join("-"));
  }

  /** @param {Match[]} matches */
  hasCode(matches) {
    return matches.some((it) => !it.isExcluded && words(it.term.text).some(isCode));
  }

  /**
   * The words of a text that the query has, in any form.
   * @param {string} text
   */
  marksIn(text) {
    /** @param {Word} word */
    const isWanted = (word) => [word.text, ...word.parts].some((it) => this.stems.has(this.stem(it)));
    return [...text.matchAll(WORD)].filter(([word]) => words(word).some(isWanted));
  }
}
