// Draws what every line of a note has: a link to itself, and for a digest a button that copies it.

import { copy, element } from "./dom.js";
import { say } from "./words.js";

for (const line of document.querySelectorAll(".text :is(.changes > li, h2, h3, h4, h5, h6)[id]:not(:has(> .pin))")) {
  const title = line.matches("li") ? say("release.pin_change") : say("release.pin_section");
  line.append(element("a", { class: "pin", href: `#${line.id}`, title }));
}

for (const digest of document.querySelectorAll(":is(.digest, .images > li) > code:last-child")) {
  digest.after(element("button", { class: "copy", type: "button" }, say("common.copy")));
}

addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.matches(".copy")) {
    copy(target, target.previousElementSibling?.textContent ?? "");
  }
});
