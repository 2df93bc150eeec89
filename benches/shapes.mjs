// Invented sites, each of a shape that leans on one part of the build. Each takes its scale, which is 1 or 10.

import { execFileSync } from "node:child_process";
import { Site } from "../tests/support/site.js";

/** @type {<T>(count: number, make: (at: number) => T) => T[]} */
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
/** @type {(count: number, make: (at: number) => string) => string} */
const text = (count, make) => times(count, make).join("");
/** @param {number} days */
const date = (days) => new Date(Date.UTC(1990, 0, 1 + days)).toISOString().slice(0, 10);
/** @param {number} at */
const patch = (at) => `1.${Math.floor(at / 10)}.${at % 10}`;

/** Five changes, each with a key and a pull request. */
function changes(project, at, bullet = "-") {
  return text(5, (line) => {
    const number = at * 5 + line + 1;
    return `${bullet} ${project.toUpperCase()}-${number}: Mend part ${number} (#${number})\n`;
  });
}

/** Streams of ten releases. Their dates overlap, so each is a branch. */
function branches(project, count) {
  const release = (at) => `## ${patch(at)} - ${date(at + (at % 10))}\n${changes(project, at)}`;
  return {
    [`content/${project}/CHANGELOG.md`]: text(count, release),
    [`content/${project}/project.toml`]: `repository = "acme/${project}"`,
  };
}

function advisory(at) {
  const events = [{ introduced: "0" }, { fixed: patch(at % 100) }];
  const affected = [{ package: { name: "store", ecosystem: "Go" }, ranges: [{ type: "SEMVER", events }] }];
  const record = { id: `CVE-2024-${10_000 + at}`, modified: "2024-01-01T00:00:00Z", summary: `Flaw ${at}`, affected };
  return [`content/store/osv/${at}.json`, JSON.stringify(record)];
}

/** One file of 200 releases. */
function inFormat(name, heading) {
  return (scale) => {
    const release = (at) => `${heading(patch(at), date(at))}\n\n${changes("shop", at, "*")}\n`;
    return new Site({ [`content/${name}`]: text(200 * scale, release) });
  };
}

export const SHAPES = {
  "50 small projects": (scale) => {
    const projects = times(50 * scale, (at) => branches(`tool${at}`, 10));
    return new Site(Object.assign({}, ...projects));
  },
  "A library with 50 minor versions": (scale) => {
    const release = (at) => `## 1.${at}.0 - ${date(at)}\n${changes("shop", at).replaceAll("Mend", "fix(core): Mend")}`;
    return new Site({ "content/CHANGELOG.md": text(50 * scale, release) });
  },
  "10 release branches": (scale) => new Site(branches("store", 100 * scale)),
  "100 advisories for them": (scale) =>
    new Site({ ...branches("store", 100), ...Object.fromEntries(times(100 * scale, advisory)) }),
  "A product that ships 100 releases of its upstream": (scale) => {
    const ships = (at) => `releases."${patch(at)}".bundled.store = "${patch(at)}"\n`;
    const files = { ...branches("store", 100 * scale), ...branches("distro", 100 * scale) };
    return new Site({ ...files, "content/distro/CHANGELOG.toml": text(100 * scale, ships) });
  },
  "200 releases in reStructuredText": inFormat("CHANGES.rst", (it, day) => `${it} (${day})\n${"-".repeat(24)}`),
  "200 releases in AsciiDoc": inFormat("CHANGES.adoc", (it, day) => `== ${it} (${day})`),
  "200 releases in plain text": inFormat("NEWS", (it, day) => `Version ${it} (${day})`),
};

/** The same release branches as a git repository, with a commit for each change. */
export function withRepository(scale) {
  const site = new Site(branches("store", 100 * scale));
  const commit = (at, number) => {
    const branch = at % 10 === 0 ? "main" : `release-${Math.floor(at / 10)}`;
    const start = at % 10 === 1 && number % 5 === 1 ? "from refs/heads/main\n" : "";
    const author = `committer Example <dev@example.org> ${Date.parse(date(at + (at % 10))) / 1000} +0000`;
    const message = `data <<END\nSTORE-${number}: Mend part ${number} (#${number})\nEND`;
    const file = `M 644 inline part-${number % 100}\ndata <<END\n${number}\nEND`;
    return `commit refs/heads/${branch}\nmark :${number}\n${author}\n${message}\n${start}${file}\n`;
  };
  const release = (at) =>
    `${text(5, (line) => commit(at, at * 5 + line + 1))}reset refs/tags/v${patch(at)}\nfrom :${at * 5 + 5}\n`;
  execFileSync("git", ["init", "--quiet", "--initial-branch=main"], { cwd: site.root });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: site.root, input: text(100 * scale, release) });
  return site;
}
