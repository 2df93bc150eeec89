// What a maintainer waits for: `search`, `diff` and `serve`.

import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { binary } from "../tests/support/site.js";
import { inTurn, median, ROUNDS, run, seconds, size, table } from "./measure.mjs";

const EDITS = 200;
/** Of each other kind. */
const FEW_EDITS = 11;

export async function measureCommands(site, releases) {
  const middle = releases[releases.length >> 1];
  const first = releases.find((release) => release.project === middle.project);
  const key = releases.flatMap((release) => release.references).at(-1) ?? middle.version;
  const commands = {
    "`search` for a key": ["search", key],
    "`search` for words": ["search", "nil pointer"],
    "`diff` across half the archive": ["diff", first.version, middle.version, "--project", middle.project],
  };
  const times = inTurn(Object.values(commands).map((words) => () => run([binary, "--root", site.root, ...words])));
  const rows = Object.keys(commands).map((name, at) => [name, seconds(times[at].time)]);
  table(["command", "measured"], [...rows, await firstPage(site, middle), ...(await edits(site, middle))]);
}

async function firstPage(site, release) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    const start = performance.now();
    const server = await site.serve();
    await (await fetch(server.url + release.url)).text();
    times.push((performance.now() - start) / 1000);
    server.close();
  }
  return ["`serve`, start to first page", seconds(median(times))];
}

async function edits(site, release) {
  const server = await site.serve();
  let count = 0;
  /** Saves a file with new words in it, and gives the seconds until the release's page has them. */
  const save = async (name, around) => {
    await sleep(200);
    const [start, text] = [performance.now(), `Edit number ${++count} of the benchmark`];
    site.write(name, around(text));
    while (!(await (await fetch(server.url + release.url)).text()).includes(text)) await sleep(10);
    return (performance.now() - start) / 1000;
  };
  // It is a second note of the release, so that the archive may be in any format.
  const saveNote = () => save(`content/${release.project}/edited.md`, (text) => `# ${release.version}\n\n- ${text}\n`);
  const saveTemplate = () =>
    save(
      "themes/default/templates/base.html",
      (text) => `{% extends "builtin/base.html" %}{% block footer %}${text}{% endblock %}`,
    );
  const searchAfterSave = async () => {
    await saveNote();
    const start = performance.now();
    await (await fetch(`${server.url}search/index.json`)).json();
    return (performance.now() - start) / 1000;
  };

  const [times, held] = [[], []];
  while (times.length < EDITS) {
    times.push(await saveNote());
    held.push(Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]) * 1024);
  }
  const [early, late] = [held.slice(0, 20), held.slice(-20)].map(median);
  const rows = [
    ["`serve`, a saved note is visible", seconds(median(times))],
    [`\`serve\`, memory over the first and last 20 of ${EDITS} edits`, `${size(early)}, ${size(late)}`],
    ["`serve`, from then until the search has its index", await typical(searchAfterSave)],
    ["`serve`, a saved template is visible", await typical(saveTemplate)],
  ];
  server.close();
  return rows;
}

/** @param {() => Promise<number>} measure */
async function typical(measure) {
  const times = [];
  while (times.length < FEW_EDITS) times.push(await measure());
  return seconds(median(times));
}
