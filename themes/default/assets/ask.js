// Draws the controls of "Is it in my version?". What answers it is loaded when it is first asked.

import { element } from "./dom.js";

/** @param {HTMLFormElement} form */
export function draw(form) {
  if (form.elements.length === 0) {
    const label = element("label", {}, "Is it in my version? ", element("input", { name: "version", required: "" }));
    form.append(label, element("button", {}, "Check"), element("output", {}));
  }
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    (await import("./my-version.js")).answer(form);
  });
}
