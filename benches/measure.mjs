// Times commands, and prints what was measured.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { filesIn } from "../tests/support/site.js";

export const ROUNDS = 5;

/** @param {number[]} numbers */
export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** @param {number} value */
export const seconds = (value) => `${value.toFixed(2)} s`;

/** @param {number} bytes */
export const size = (bytes) => (bytes < 1e6 ? `${Math.round(bytes / 1e3)} KB` : `${Math.round(bytes / 1e6)} MB`);

/** @param {string} folder */
export const bytesIn = (folder) =>
  filesIn(folder).reduce((sum, file) => sum + fs.statSync(`${folder}/${file}`).size, 0);

/**
 * The seconds that a command takes, and the most bytes of memory that it holds.
 * @param {string[]} command
 * @param {Record<string, string>} environment
 */
export function run(command, environment = {}) {
  const options = { env: { ...process.env, ...environment }, stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" };
  const start = performance.now();
  const { status, stderr } = spawnSync("/usr/bin/time", ["--format=%M", ...command], options);
  if (status !== 0) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
  return { time: (performance.now() - start) / 1000, memory: Number(stderr.trim().split("\n").at(-1)) * 1024 };
}

/**
 * Runs the contenders in turn, round after round, so that a slow spell of the machine falls on all of them.
 * @param {(() => {time: number, memory: number})[]} contenders
 */
export function inTurn(contenders, rounds = ROUNDS) {
  const runs = Array.from({ length: rounds }, () => contenders.map((contender) => contender()));
  return contenders.map((_, at) => ({
    times: runs.map((round) => round[at].time),
    time: median(runs.map((round) => round[at].time)),
    memory: median(runs.map((round) => round[at].memory)),
  }));
}

/**
 * @param {string[]} titles
 * @param {unknown[][]} rows
 */
export function table(titles, rows) {
  for (const cells of [titles, titles.map(() => "---"), ...rows]) console.log(`| ${cells.join(" | ")} |`);
  console.log();
}
