// Draws the controls of the compare page: the two versions above the answer, and the filters above the report.

import { element, fill, find } from "./dom.js";
import { say } from "./words.js";

export const choice = find("#choice", HTMLFormElement);
export const project = find("[name=project]", HTMLSelectElement, choice);
export const versions = element("datalist", { id: "_versions" });
export const [from, to] = ["from", "to"].map((name) =>
  element("input", { name, list: versions.id, autocomplete: "off" }),
);
export const [component, category] = ["component", "category"].map((name) => element("select", { name }));
export const text = element("input", { type: "search", name: "text" });
export const swap = element("button", { id: "swap", type: "button" }, say("compare.swap"));
export const markdown = element("button", { id: "markdown", type: "button" }, say("compare.markdown"));

/** @type {(words: string, control: HTMLElement) => HTMLElement} */
const labelled = (words, control) => element("label", {}, words, " ", control);

export const filters = element(
  "form",
  { id: "narrow", class: "controls", "aria-label": say("label.filters") },
  labelled(say("label.component"), component),
  labelled(say("label.category"), category),
  labelled(say("label.text"), text),
  markdown,
);

fill(choice, [
  project.closest("label") ?? project,
  labelled(say("compare.from"), from),
  labelled(say("compare.to"), to),
  element("button", { class: "primary" }, say("site.compare")),
  swap,
  versions,
]);
find("#report", HTMLElement).before(filters);

/**
 * Offers all, and each of these values under its label. With nothing to choose, the control is hidden.
 * @type {(select: HTMLSelectElement, labels: Map<string, string>, chosen: string) => void}
 */
export function offer(select, labels, chosen) {
  const options = [...labels].map(([value, label]) => new Option(label, value));
  if (chosen && !labels.has(chosen)) options.push(new Option(chosen));
  fill(select, [new Option(say("common.all"), ""), ...options]);
  select.value = chosen;
  select.parentElement?.toggleAttribute("hidden", options.length === 0);
}
