// Queries drawn from an archive by a seed, each with a way to tell a right answer.

import { random } from "../tests/support/archive.js";

const EACH = 20;
const SHOWN = 10;

/** @param {string} text */
const wordsOf = (text) => [...new Set(text.toLowerCase().match(/\b[a-z]{4,}\b/g))];

/**
 * By kind. `pages` are the versions whose pages are a right answer, and `link` is what one of relsite's results
 * must link to, or `first` what the first must. A query with none should find nothing.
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
  const keyed = (shape) =>
    changes.flatMap(({ issues, text }) => issues.filter((it) => shape.test(it)).map((key) => ({ key, title: text })));
  const withPages = (it) => {
    const first = `${it.key.toLowerCase().replace(" ", "-")}.html`;
    return [{ ...it, first, pages: versionsWith((line) => line.issues.includes(it.key)) }];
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
    "a key as pasted": pastes(draw(keyed(/^[A-Z]+-\d+$/), withPages), draw(keyed(/^Bug \d+$/), withPages)),
    "three words of a title, and one that it lacks": titles.map((query) => {
      const own = changes.find((change) => change.pull_request === query.link).words;
      const extra = draw(changes, ({ words }) => words.filter((word) => !own.includes(word)).slice(-1));
      return { ...query, text: `${query.text} ${pick(extra)}` };
    }),
  };
}

/** Each shape twice over, or as far as the archive has such keys. */
function pastes(tickets, bugs) {
  const wide = (text) => text.replace(/[!-~]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0));
  const ofTickets = [
    (key) => `Jira ${key}`,
    (key) => `is ${key} fixed?`,
    (key, title) => `[${key}] ${title} - Issue Tracker`,
    (key) => `https://issues.example.org/browse/${key}?focusedId=2491&page=comment-tabpanel`,
    (key) => key.replace("-", "_"),
    (key) => key.replace("-", "\u2013"),
    (key) => key.replace("-", "\u2011"),
    wide,
  ];
  const ofBugs = [(key) => key.replace(" ", ": "), (key) => key.replace("Bug ", "#")];
  const paste = (drawn, shapes) =>
    drawn.slice(0, 2 * shapes.length).map((it, at) => ({ ...it, text: shapes[at % shapes.length](it.key, it.title) }));
  return [...paste(tickets, ofTickets), ...paste(bugs, ofBugs)];
}
