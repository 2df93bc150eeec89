// The time and memory of builds: relsite's, and those of Hugo and Pagefind.

import fs from "node:fs";
import { binary, filesIn, repository, Site, temporaryFolder } from "../tests/support/site.js";
import { bytesIn, inTurn, median, run, seconds, size, table } from "./measure.mjs";

/** Returns the folders of the built sites, which are on tmpfs. */
export function measureBuilds(site, tenfold, releases) {
  const memory = temporaryFolder("/dev/shm");
  const outputs = { relsite: `${memory}/relsite`, peers: `${memory}/peers`, tenfold: `${memory}/tenfold` };
  const cold = (output, command, environment) => () => {
    fs.rmSync(output, { recursive: true, force: true });
    return run([...command, output], environment);
  };
  const relsite = ({ root }) => [binary, "build", "--root", root, "--output"];
  const hugo = ({ root }, ...flags) => ["hugo", "--source", root, ...flags, "--destination"];
  const plainHugo = hugo(hugoSite(site, []), "--disableKinds", "taxonomy,term,rss");

  const [single, ours, plain] = inTurn([
    cold(outputs.relsite, relsite(site), { RAYON_NUM_THREADS: "1" }),
    cold(outputs.relsite, relsite(site), { RAYON_NUM_THREADS: "2" }),
    cold(outputs.peers, plainHugo),
  ]);
  const pagefind = run(["pagefind", "--site", outputs.peers, "--glob", "*/*/*.html"]);
  const linked = cold(`${memory}/linked`, hugo(hugoSite(site, releases)))();
  const larger = tenfold ? inTurn([cold(outputs.tenfold, relsite(tenfold), { RAYON_NUM_THREADS: "2" })], 3) : [];

  const onDisk = cold(site.output, relsite(site))();
  addRelease(site, releases);
  const again = run([...relsite(site), site.output]);

  const row = (name, { time, memory }) => [name, seconds(time), size(memory), (time / ours.time).toFixed(2)];
  table(
    ["build", "time", "peak memory", "time against relsite"],
    [
      row("relsite, two threads", ours),
      row("relsite, one thread", single),
      row("Hugo, plain", plain),
      row("Hugo, linked", linked),
      row("Pagefind", pagefind),
      ...larger.map((result) => row("relsite, ten times the archive", result)),
      row("relsite, to a disk", onDisk),
      row("relsite, to a disk again after one new release", again),
    ],
  );
  const ratios = ours.times.map((time, round) => time / plain.times[round]);
  const spread = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((it) => it.toFixed(2));
  table(["relsite's time against plain Hugo's, by round", "lowest", "highest"], [spread]);

  const contents = (name, folder) => [name, filesIn(folder).length.toLocaleString("en"), size(bytesIn(folder))];
  const parts = ["issues", "releases", "search", "components", "answers", "compare"].filter((it) =>
    fs.existsSync(`${outputs.relsite}/${it}`),
  );
  table(
    ["output", "files", "size"],
    [
      contents("relsite's site", outputs.relsite),
      ...parts.map((it) => contents(`its \`${it}/\``, `${outputs.relsite}/${it}`)),
      contents("Pagefind's index", `${outputs.peers}/pagefind`),
    ],
  );
  return outputs;
}

/** The same notes as Hugo wants them. It cannot find issues and components, so front matter lists those. */
function hugoSite(site, releases) {
  const copy = new Site().copy(`${repository}/benches/hugo`, "").copy(`${site.root}/content`, "content");
  for (const { project, version, date, changes } of releases) {
    const file = `${copy.root}/content/${project}/${version}.md`;
    const all = (key) => [...new Set(changes.flatMap((change) => change[key]))];
    const frontMatter = JSON.stringify({
      title: version,
      date: date ?? undefined,
      issues: all("issues"),
      components: all("components"),
    });
    if (fs.existsSync(file)) fs.writeFileSync(file, `${frontMatter}\n${fs.readFileSync(file, "utf8")}`);
  }
  return copy;
}

function addRelease(site, releases) {
  const { project, stream } = releases.findLast((release) => release.stream);
  const note = `# ${stream}.999 (2099-01-01)\n\n- Mend one more thing, CVE-2099-1000\n`;
  site.write(`content/${project}/${stream}.999.md`, note);
}
