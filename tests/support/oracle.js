// Holds the site's search script against `relsite search`, on queries made from the archive's own words.

import assert from "node:assert/strict";
import { random } from "./archive.js";

export function inventQueries(releases, count, seed = 1) {
  const { pick, below } = random(seed);
  const lines = releases.flatMap((release) => release.changes.map((change) => ({ release, change })));
  const keys = lines.flatMap(({ change }) => change.issues);
  const cut = (word, at = below(word.length)) => word.slice(0, at) + word.slice(at + 1);
  const capital = (word) => word.slice(0, 1).toUpperCase() + word.slice(1);
  const shapes = [
    ({ words }) => pick(words),
    ({ words }) => `${pick(words)} ${pick(words)} ${pick(words)} `,
    ({ words }) => `${pick(words)} ${pick(words).slice(0, 2 + below(4))}`,
    ({ words }) => `${cut(pick(words))} ${pick(words)}`,
    ({ words }) => `${cut(cut(pick(words)))}.`,
    ({ words }) => `"${words.slice(1, 3).join(" ")}" ${pick(words).toUpperCase()}`,
    ({ words }) => `${pick(words)} -${pick(pick(lines).change.text.split(" "))}`,
    ({ words }) => words.slice(0, 2).join("-").slice(0, -1),
    ({ change }) => `Error: ${change.text}!`,
    ({ words, release }) =>
      `${pick(words)} stream:${release.version.split(".", 2).join(".")} project:${release.project}`,
    ({ words, change }) => `component:${change.components[0]} ${pick(["is:security", pick(words), ""])}`,
    ({ release }) =>
      pick([`v${release.version}`, `${release.project} ${release.version}`, `version:${release.version}`]),
    ({ change }) => pick([...change.components, ...change.authors.map((name) => `@${name}`), "fix"]),
    ({ change }) => {
      const [url, name, number] = /.*\/(.*)\/pull\/(\d+)/.exec(change.pull_request) ?? ["#1", "", 1];
      return pick([url, `${name}#${number}`, `#${number}`, `PR ${number}`]);
    },
    () =>
      pick([(key) => key, (key) => key.toLowerCase().replace("-", " "), (key) => key.replace(/\D+/, "")])(pick(keys)),
    ({ words }) =>
      `${pick(words)} ${pick(words)} ${pick(pick(lines).change.text.split(" "))} ${pick(["zebra", "ipv6"])}`,
    ({ change }) => pick([`[${pick(keys)}] ${change.text}`, `is ${pick(keys).replace("-", "\u2011")} fixed?`]),
    ({ change }) => pick([`x/${pick(keys).toLowerCase()}-y`, `${pick(keys)}'s`, `${pick(keys)}0 ${change.text}`]),
    ({ release }) => `stream:${release.stream} ${pick(keys)} ${pick(["", `project:${release.project}`])}`,
    ({ words }) => `is:${pick(["fixed", "added", "breaking", "nonsense"])} ${pick(["", pick(words)])}`,
    ({ words }) => words.slice(0, 3).map(capital).join(""),
    ({ words }) => `${pick(["com.acme.", "acme::", "Acme\\", "a/b/"])}${pick([capital, String])(pick(words))}`,
    ({ words }) => `${pick(["--", "-", "@"])}${words.slice(1, 3).join("-")}${pick(["", "=true", ` ${words[0]}`])}`,
    ({ words }) => words.slice(1, 3).join(""),
    ({ words }) => `"${words.slice(0, 3).reverse().join(" ")}" ${pick(words)}`,
    ({ change }) =>
      `#1 0x40 in "main" File "/usr/lib/app.py", line 12, ${change.text} -race E-1 ${pick(lines).change.text}`,
    ({ change, words }) => `component:${(change.components[0] ?? "x").slice(1, 5)} ${pick(words)} zebra`,
    ({ release }) => `is ${pick(keys).replace("-", pick(["-", " ", " #", ""]))} fixed in ${release.version}?`,
    ({ release }) =>
      `${pick(keys)} ${pick([release.stream, `${release.stream}.99`, "0.0.1-x"])} ${pick(["", release.project])}`,
    ({ words }) => `${pick(keys).toLowerCase().replace("-", " ")}${pick(["", "7"])} ${pick(["", pick(words)])}`,
    ({ words }) => `${pick(keys)}, ${cut(pick(keys))} ${pick([pick(keys), pick(words)])}`,
  ];
  return Array.from({ length: count }, (_, at) => {
    const line = pick(lines);
    return shapes[at % shapes.length]({ ...line, words: line.change.text.split(/\s+/) }).toWellFormed();
  });
}

/** `page` is any page of the built site. Returns how many of the queries found something. */
export async function compareEngines(site, page, queries) {
  const answers = await page.evaluate(async (queries) => {
    const module = (name) => import(new URL(name, document.querySelector("script[src]").src));
    const [{ search }, { Shards }, { root }] = await Promise.all(["engine.js", "shards.js", "dom.js"].map(module));
    const shards = await Shards.open(root);
    const answers = [];
    for (const query of queries) answers.push(await search(shards, query, 10));
    return answers;
  }, queries);
  const said = [
    "total",
    "absent",
    "corrections",
    "found_by",
    "left_out",
    "excluded",
    "filtered_out",
    "unknown_filters",
  ];
  const gist = (query, answer) => ({
    query,
    ...Object.fromEntries(
      said.map((key) => [key, answer[key] ?? answer[key.replace(/_./, (it) => it[1].toUpperCase())]]),
    ),
    answers: (answer.answers ?? answer.replies).map((it) => [it.key, it.project ?? null, it.answer]).sort(),
    results: answer.results.map((it) => [it.url, it.lacks]),
  });
  const waiting = queries.entries();
  const work = async () => {
    for (const [at, query] of waiting) {
      assert.deepEqual(
        gist(query, answers[at]),
        gist(query, JSON.parse(await site.run("search", "--json", "--", query))),
      );
    }
  };
  await Promise.all([work(), work()]);
  return answers.filter((answer) => answer.total > 0).length;
}
