// What `relsite import git` costs.

import fs from "node:fs";
import path from "node:path";
import { binary, Site } from "../tests/support/site.js";
import { inTurn, run, seconds, size, table } from "./measure.mjs";

/**
 * Each is imported with its titles left out, and into an empty site, so that all its notes come from its tags.
 * @param {string[]} clones
 */
export function measureImports(clones) {
  const rows = clones.map((clone) => {
    const site = new Site({ "content/project.toml": "changes_from_git = false" });
    const [{ time, memory }] = inTurn([() => run([binary, "--root", site.root, "import", "git", clone])]);
    const file = fs.readFileSync(`${site.root}/content/git.history`, "utf8");
    const notes = fs.statSync(`${site.root}/content/git.notes`, { throwIfNoEntry: false })?.size ?? 0;
    const tags = file.match(/^tag /gm)?.length;
    return [path.basename(clone), tags, seconds(time), size(memory), size(file.length), size(notes)];
  });
  table(["`import git` of", "tags", "time", "peak memory", "history", "notes"], rows);
}
