// The small comforts of every page.

import { element, find, hasVersions } from "./dom.js";
import { say } from "./words.js";

const searchBox = document.querySelector("input[name=q]");

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("input, select, textarea");
  if (event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey && searchBox instanceof HTMLInputElement) {
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  }
});

if (document.querySelector(".text [id], .digest, .copy")) import("./pins.js");

if (hasVersions()) import("./mine.js");
if (document.querySelector("form[data-verdicts], form[data-asks]")) import("./ask.js");

if (document.querySelector("[data-release]")) {
  const claim = element("button", { class: "claim", type: "button" }, say("mine.claim"));
  claim.onclick = async () => (await import("./of-release.js")).claim();
  document.querySelector(".side")?.prepend(claim);
  if (hasVersions()) import("./of-release.js");
}

document
  .querySelector(".top:not(:has(.scheme))")
  ?.append(element("button", { class: "scheme", type: "button", "aria-label": say("site.dark_mode") }));
for (const toggle of document.querySelectorAll(".scheme")) {
  const page = document.documentElement.dataset;
  const isDark = () => (page.scheme ? page.scheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches);
  toggle.ariaPressed = String(isDark());
  toggle.addEventListener("click", () => {
    page.scheme = isDark() ? "light" : "dark";
    toggle.ariaPressed = String(isDark());
    localStorage.setItem("relsite-scheme", page.scheme);
  });
}

for (const input of document.querySelectorAll("input[data-filter]")) {
  import("./filter.js").then(({ attach }) => attach(/** @type {HTMLInputElement} */ (input)));
}

if (document.querySelector(".long")) {
  import("./place.js").then(({ keepPlace }) => {
    const place = keepPlace(".long [id]");
    if (place.isReturning) place.restore();
  });
}

if (document.querySelector("[data-ends]")) import("./support.js").then(({ markPast }) => markPast(document));

// The 404 page offers a search for the last part of the address that was asked for.
if (document.querySelector(".lost")) {
  const name = location.pathname.replace(/(\/index)?\.html$|\/+$/, "").replace(/.*\//, "");
  find(".lost input", HTMLInputElement).value = new URLSearchParams(`name=${name}`).get("name") ?? "";
}
