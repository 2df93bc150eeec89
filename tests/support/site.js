// The binary, and sites in temporary folders.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const repository = path.resolve(import.meta.dirname, "../..");
export const binary = process.env.RELSITE ?? path.join(repository, "target/debug/relsite");

const folders = [];
process.on("exit", () => {
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});

export function temporaryFolder(parent = os.tmpdir()) {
  folders.push(fs.mkdtempSync(path.join(parent, "relsite-")));
  return folders.at(-1);
}

export class Site {
  constructor(files = {}) {
    this.root = temporaryFolder();
    this.output = path.join(this.root, "public");
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  static example() {
    return new Site().copy(`${repository}/content`, "content").copy(`${repository}/config.toml`, "config.toml");
  }

  copy(from, name) {
    fs.cpSync(from, path.join(this.root, name), { recursive: true });
    return this;
  }

  write(name, text) {
    fs.mkdirSync(path.dirname(path.join(this.root, name)), { recursive: true });
    fs.writeFileSync(path.join(this.root, name), text);
  }

  async run(...words) {
    return (await promisify(execFile)(binary, ["--root", this.root, ...words], { maxBuffer: 2 ** 29 })).stdout;
  }

  async build() {
    await this.run("build", "--base-url", "/some/where/");
    return this;
  }

  async releases() {
    const lines = (await this.run("export")).trimEnd().split("\n");
    return lines.map((line) => JSON.parse(line));
  }

  async serve() {
    const child = spawn(binary, ["serve", "--root", this.root, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
    const [url] = await once(createInterface(child.stdout), "line");
    return { url, pid: child.pid, close: () => child.kill() };
  }
}

export function filesIn(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return entries.map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)));
}
