// The benchmark. `benches/run` installs what it needs and starts it.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { inventArchive } from "../tests/support/archive.js";
import { binary, Site } from "../tests/support/site.js";
import { measureBuilds } from "./build.mjs";
import { measureCommands } from "./commands.mjs";
import { measureGrowth } from "./growth.mjs";
import { measureImports } from "./history.mjs";
import { measureComparison, measureLongPage, measureNames, measureSearch } from "./reader.mjs";

/** @param {number} projects */
function invented(projects) {
  const shape = { streams: 20, patches: 70, changes: 2400, components: 50 };
  const archives = Array.from({ length: projects }, (_, at) => inventArchive({ ...shape, seed: at + 1 }));
  return new Site(Object.assign({}, ...archives));
}

/**
 * A copy, since the benchmark edits notes.
 * @param {string} folder
 */
function copied(folder) {
  const site = new Site().copy(`${folder}/content`, "content");
  return fs.existsSync(`${folder}/config.toml`) ? site.copy(`${folder}/config.toml`, "config.toml") : site;
}

const folders = process.argv.slice(2);
const [site, tenfold] = folders.length > 0 ? folders.map(copied) : [invented(1), invented(10)];
const releases = await site.releases();

const versions = [
  [binary, "--version"],
  ["hugo", "version"],
  ["pagefind", "--version"],
].map(([program, flag]) => /^\w+ v?[\d.]+/.exec(execFileSync(program, [flag], { encoding: "utf8" }))?.[0]);
console.log(`${versions.join(", ")}; ${os.availableParallelism()} cores of ${os.cpus()[0].model}\n`);

const outputs = measureBuilds(site, tenfold, releases);
await measureCommands(site, releases);
measureGrowth();
if (process.env.CLONES) measureImports(process.env.CLONES.split(" "));
await measureSearch(outputs, tenfold, releases);
await measureNames(process.env.NAMES ? copied(process.env.NAMES) : site);
await measureComparison(outputs.relsite, releases);
await measureLongPage(outputs.relsite, releases);
