// Unpacks the rows of the table that src/site/data/ writes. Search and compare read it.

/** @typedef {[label: string, url: string]} Link */
/** @typedef {{texts: string[], rows: any[][], names: any[]}} Leaf A row has the number of a name wherever rows share one. */
/** @typedef {{format: number, kinds: [name: string, pattern: string][]}} Layout */
/**
 * @typedef {object} Row
 * @property {string} kind
 * @property {string} project
 * @property {string} name The key, version or name of what it stands for.
 * @property {string} text
 * @property {string} page
 * @property {string} anchor
 * @property {string} url
 * @property {[...Link, caveat: string][]} streams
 * @property {string} heirs The streams that only inherit it.
 * @property {string} likely The streams that probably have it.
 * @property {string} streamRuns The numbers of all its streams, encoded: the first and the last of each run.
 * @property {Link[]} components
 * @property {Link[]} issues
 * @property {Link} [pullRequest] Its URL may be empty.
 * @property {string} [fixed] The versions that an advisory calls fixed.
 * @property {string[]} tags An issue's other ids, severity, state and labels.
 * @property {any[]} details What only compare unpacks, with the help of `names`.
 * @property {any[]} names
 */

const FORMAT = 3;

/** @type {(leaf: Leaf, at: number, layout: Layout) => Row} */
export function unpack({ texts, rows, names }, at, { format, kinds }) {
  if (format !== FORMAT) throw new Error("the site has another format now");
  const [number, projectId, target, ownAnchor, [own, ...others] = [[], 0, 0, 0], details = []] = rows[at];
  const [[kind], [project = "", slug]] = [kinds[number], names[projectId]];
  /** @type {(kind: string, packed: any) => Link} */
  const link = (kind, packed) => {
    const name = typeof packed === "number" ? names[packed] : packed;
    if (Array.isArray(name)) return [name[0], name[1]];
    const pattern = kinds.find(([it]) => it === kind)?.[1] ?? "";
    return [name, pattern.replace("{project}", slug).replace("{name}", name.toLowerCase().replaceAll(" ", "-"))];
  };
  const [name, page] = link(kind, target);
  const [heirs, likely, streamRuns] = others.map((/** @type {number} */ id) => names[id]);
  const anchor = ownAnchor || (kind === "change" ? `pr-${details[3]}` : "");
  /** @type {(packed: number | [release: number, anchor: string | number, caveat?: number]) => Row["streams"][0]} */
  const stream = (packed) => {
    const [release, line, caveat = 0] = Array.isArray(packed) ? packed : [packed, anchor];
    const [label, url] = link("release", release);
    return [label, withAnchor(url, typeof line === "number" ? `pr-${line}` : line), names[caveat]];
  };
  /** @type {Row} */
  const row = {
    kind,
    project,
    name,
    text: texts[at],
    page,
    anchor,
    url: withAnchor(page, anchor),
    heirs,
    likely,
    streamRuns,
    details,
    names,
    streams: own.map(stream),
    components: [],
    issues: [],
    tags: [],
  };
  if (kind === "issue") return { ...row, project: "", fixed: names[details[0]], tags: details[1] };
  if (kind === "change") {
    const [components, issues, before, pullNumber, , , , rare] = details;
    const [sign, start] = names[before];
    row.name = rare?.name ?? "";
    row.components = components.map((/** @type {number} */ it) => link("component", it));
    row.issues = issues.map((/** @type {unknown} */ it) => link("issue", it));
    if (before) row.pullRequest = [sign + pullNumber, start && start + pullNumber];
  }
  return row;
}

/** @type {(page: string, anchor: string) => string} */
const withAnchor = (page, anchor) => (anchor ? `${page}#${anchor}` : page);
