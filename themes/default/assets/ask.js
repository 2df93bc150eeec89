// Draws the controls that take the reader's version. What answers them is loaded when there is something to answer.

import { element, fill, hasVersions } from "./dom.js";
import { say } from "./words.js";

/** @type {(form: HTMLFormElement, at: number) => void} */
function drawBox(form, at) {
  const list = `_versions-${at}`;
  const input = element("input", { name: "version", required: "", autocomplete: "off", list });
  fill(form, [
    element("output", {}),
    element("label", {}, say("mine.label"), " ", input),
    element("button", {}, say("mine.check")),
    element("datalist", { id: list }),
  ]);
  form.classList.add("ask");
  const answering = () => import("./my-version.js");
  input.addEventListener("focus", async () => (await answering()).suggest(form), { once: true });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    (await answering()).submit(form);
  });
}

const boxes = [...document.querySelectorAll("form")].filter((it) => it.matches("[data-verdicts], [data-asks]"));
boxes.forEach(drawBox);
if (boxes.length > 0 && hasVersions()) import("./my-version.js");

for (const issue of document.querySelectorAll(".issue")) {
  issue.querySelector(".lanes")?.prepend(element("caption", {}, say("issue.legend")));
}
