// Invents an archive in the format of `oc`, the same for the same seed: streams, backports, reverts and gaps.

export function random(seed) {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (limit) => Math.floor(next() * limit);
  return { next, below, pick: (list) => list[below(list.length)] };
}

const COMMON = `fix add update remove the a for in on when node nodes operator controller status crash crashes crashing
  retry retries timeout volume route certificate rotation test tests upgrade upgraded metrics nil pointer kube-apiserver
  pkg/daemon TCP_USER_TIMEOUT café 修复表格 ошибка configuration configure degraded leader election v1.2.3`.split(
  /\s+/,
);
const SYLLABLES = "ba con de fi gra hy in ka lo mem nor op pro qui ra sto tri un ver wy".split(" ");
const ENDINGS = ["", "", "", "s", "ed", "ing", "ation", "ly", "er", "ize", "ness", "able", "ies"];

/** The files of a site, by name. */
export function inventArchive({ seed = 1, streams, patches, changes, components }) {
  const { next, below, pick } = random(seed);
  const hex = (length) => Array.from({ length }, () => below(16).toString(16)).join("");
  const rare = () =>
    Array.from({ length: 2 + Math.floor(next() ** 4 * 2) }, () => pick(SYLLABLES)).join("") + pick(ENDINGS);
  const title = () => Array.from({ length: 3 + below(7) }, () => (next() < 0.6 ? pick(COMMON) : rare())).join(" ");
  const names = Array.from({ length: components }, (_, at) => `${rare()}-operator-${at}`);
  const repository = (name) => `https://github.com/example-org/${name}`;
  // Archives of different seeds share no project and no key, so that one site can hold several.
  const project = seed === 1 ? "demo" : `demo${seed}`;
  let [lastKey, lastNumber] = [seed * 200000 - 199000, 10];
  const key = () => {
    lastKey += 1 + below(3);
    const [ticket, bug] = [`DEMO-${lastKey}`, 1700000 + lastKey];
    const linked = [`[${ticket}](https://issues.example.org/browse/${ticket}): `];
    return pick([...linked, ...linked, `[Bug ${bug}](https://bugs.example.org/show_bug.cgi?id=${bug}): `, "", "", ""]);
  };
  const change = (name, text) => ({ name, text, key: key(), number: ++lastNumber });
  const fresh = () => change(pick(names), title() + (next() < 0.02 ? ` CVE-2024-${90000 + below(999)}` : ""));

  const files = {};
  const write = (version, previous, day, list) => {
    const created = new Date(Date.UTC(2020, 0, day)).toISOString().slice(0, 10);
    const changed = [...new Set(list.map((it) => it.name))].sort();
    const rebuilt = names
      .filter((name) => !changed.includes(name))
      .map((name) => {
        const commit = hex(40);
        return `* [${name}](${repository(name)}) git [${commit.slice(0, 8)}](${repository(name)}/commit/${commit}) \`sha256:${hex(64)}\``;
      });
    const line = (it) => `* ${it.key}${it.text} [#${it.number}](${repository(it.name)}/pull/${it.number})`;
    const section = (name) => [
      `### [${name}](${repository(name)}/tree/${hex(40)})`,
      list
        .filter((it) => it.name === name)
        .map(line)
        .join("\n"),
    ];
    files[`content/${project}/${version}.md`] = [
      `# ${version}\n\nCreated: ${created} 12:00:00 +0000 UTC\n\nImage Digest: \`sha256:${hex(64)}\``,
      `## Changes from ${previous}\n\n### Components\n\n* Kernel 6.${Math.floor(day / 40)}.0`,
      `### Rebuilt images without code change\n\n${rebuilt.join("\n")}`,
      ...changed.flatMap(section),
    ].join("\n\n");
  };

  const mainLine = Array.from({ length: streams + 1 }, () => Array.from({ length: changes }, fresh));
  for (let minor = 1; minor <= streams; minor++) {
    const [own, day] = [mainLine[minor - 1], minor * 120];
    write(`4.${minor}.0-rc.0`, `4.${minor - 1}.0`, day - 10, own.slice(0, changes * 0.9));
    write(`4.${minor}.0`, `4.${minor - 1}.0`, day, own);
    const [shipped, waiting] = [[...own], [...mainLine[minor]]];
    for (let patch = 1; patch <= patches; patch++) {
      const copies = waiting.splice(0, below(12)).map((it) => change(it.name, `[release-4.${minor}] ${it.text}`));
      const undone = shipped.at(-1 - below(5));
      const list = [...copies, fresh(), ...(next() < 0.3 ? [change(undone.name, `Revert "${undone.text}"`)] : [])];
      shipped.push(...list);
      if (next() > 0.05) write(`4.${minor}.${patch}`, `4.${minor}.${patch - 1}`, day + patch * 5, list);
    }
  }
  return files;
}
