// How a release stands to the reader's own version, on that release's page.

import { element, fill, find, root } from "./dom.js";
import { loadLineage } from "./lineage.js";
import { follow, mine, remember } from "./mine.js";
import { linkToComparison } from "./reply.js";
import { pointsOf } from "./versions.js";
import { say } from "./words.js";

const place = find("[data-release]", HTMLElement);
const { release: shown = "", project: slug = "" } = place.dataset;

export async function claim() {
  const lineage = await loadLineage(root, slug).catch(() => undefined);
  remember({ slug, version: shown, title: lineage?.names[1] });
}

follow(async () => {
  const own = mine().get(slug);
  document.querySelector(".claim")?.toggleAttribute("hidden", own?.version === shown);
  const lineage = own && (await loadLineage(root, slug).catch(() => undefined));
  if (own !== mine().get(slug)) return;
  const points = own && lineage ? pointsOf(lineage, own.version) : [];
  const here = lineage?.releases.find((it) => it.version === shown);
  if (!own || !lineage || !here || points.length === 0) return fill(place, []);
  const [point, { version }] = [points[points.length - 1], own];
  const isOlder = point.place < here.place;
  const isThis = points.some((it) => it.release === here);
  const other = isOlder ? say("mine.is_older", { version }) : say("mine.is_newer", { version });
  const onward = isOlder ? linkToComparison(slug, lineage, point, shown) : [];
  fill(place, [element("p", { class: "notice note" }, isThis ? say("mine.is_this") : other, " ", ...onward)]);
});
