// Queries drawn from an archive by a seed, each with a way to tell a right answer.

import { random } from "../tests/support/archive.js";

const EACH = 20;
const SHOWN = 10;

/** @param {string} text */
const wordsOf = (text) => [...new Set(text.toLowerCase().match(/\b[a-z]{4,}\b/g))];

/**
 * By kind. `pages` are the versions whose pages are a right answer, and `link` is what one of relsite's results
 * must link to. A query with neither should find nothing.
 */
export function drawQueries(releases) {
  const { pick, below } = random(1);
  const lines = releases.flatMap(({ version, changes }) => changes.map((change) => ({ version, ...change })));
  const versionsWith = (test) => lines.filter(test).map((line) => line.version);
  const keys = [...new Set(lines.flatMap((line) => line.issues))].filter((key) => /^[A-Z]+-\d+$/.test(key));
  const changes = [...new Map(lines.map((line) => [line.pull_request, line])).values()]
    .filter((change) => change.pull_request)
    .map((change) => ({ ...change, words: wordsOf(change.text) }));

  const draw = (pool, make) => {
    const drawn = [];
    for (let left = 100 * EACH; pool.length > 0 && drawn.length < EACH && left > 0; left--)
      drawn.push(...make(pick(pool)));
    return drawn;
  };
  const titles = draw(changes, ({ words, pull_request: link }) => {
    const longest = words.toSorted((a, b) => b.length - a.length).slice(0, 3);
    // Nothing could single out one of more than ten changes that have the same three words.
    const isFair = changes.filter((other) => longest.every((word) => other.words.includes(word))).length <= SHOWN;
    const pages = () => versionsWith((line) => line.pull_request === link);
    return longest.length === 3 && isFair ? [{ text: longest.join(" "), link, pages: pages() }] : [];
  });
  return {
    "an issue key": draw(keys, (text) => {
      return [{ text, link: `${text.toLowerCase()}.html`, pages: versionsWith((line) => line.issues.includes(text)) }];
    }),
    "an absent key": draw(keys, (key) => {
      const text = key.replace(/\d+$/, (number) => Number(number) + 1);
      return releases.some((release) => release.references.includes(text)) ? [] : [{ text }];
    }),
    "a version": draw(releases, ({ version, url }) => [{ text: version, link: url, pages: [version] }]),
    "three words of a title": titles,
    "the same with a letter missing": titles.map((query) => {
      const at = 1 + below(query.text.indexOf(" ") - 2);
      return { ...query, text: query.text.slice(0, at) + query.text.slice(at + 1) };
    }),
  };
}
