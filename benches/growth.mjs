// How time and output grow when a site of each shape has ten times as much.

import fs from "node:fs";
import { binary, temporaryFolder } from "../tests/support/site.js";
import { bytesIn, inTurn, run, seconds, size, table } from "./measure.mjs";
import { SHAPES, withRepository } from "./shapes.mjs";

const SCALES = [1, 10];

export function measureGrowth() {
  const output = `${temporaryFolder("/dev/shm")}/site`;
  const build = (site) => {
    const cold = () => {
      fs.rmSync(output, { recursive: true, force: true });
      return run([binary, "build", "--root", site.root, "--output", output]);
    };
    return `${seconds(inTurn([cold], 3)[0].time)}, ${size(bytesIn(output))}`;
  };
  const importGit = ({ root }) => {
    const [{ time }] = inTurn([() => run([binary, "import", "git", "--root", root])], 3);
    return `${seconds(time)}, ${size(fs.statSync(`${root}/content/store/git.history`).size)}`;
  };
  const rows = Object.entries(SHAPES).map(([name, make]) => [name, ...SCALES.map((scale) => build(make(scale)))]);
  const repositories = SCALES.map(withRepository);
  rows.push(["`import git` of the 10 branches", ...repositories.map(importGit)]);
  rows.push(["Their build with that history", ...repositories.map(build)]);
  table(["site", "time, output", "at ten times that"], rows);
}
