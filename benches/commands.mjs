// What a maintainer waits for: `search`, `diff` and `serve`.

import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { binary } from "../tests/support/site.js";
import { inTurn, median, ROUNDS, run, seconds, size, table } from "./measure.mjs";

const EDITS = 200;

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

/** Each edit is to a second note of the release, so that the archive may be in any format. */
async function edits(site, release) {
  const server = await site.serve();
  const [times, held] = [[], []];
  for (let edit = 1; edit <= EDITS; edit++) {
    const [start, text] = [performance.now(), `Edit number ${edit} of the benchmark`];
    site.write(`content/${release.project}/edited.md`, `# ${release.version}\n\n- ${text}\n`);
    while (!(await (await fetch(server.url + release.url)).text()).includes(text)) await sleep(10);
    times.push((performance.now() - start) / 1000);
    await sleep(200);
    held.push(Number(/VmRSS:\s*(\d+)/.exec(fs.readFileSync(`/proc/${server.pid}/status`, "utf8"))[1]) * 1024);
  }
  server.close();
  const [early, late] = [held.slice(0, 20), held.slice(-20)].map(median);
  return [
    ["`serve`, save to visible", seconds(median(times))],
    [`\`serve\`, memory over the first and last 20 of ${EDITS} edits`, `${size(early)}, ${size(late)}`],
  ];
}
