// Marks an end of support as past. Only the reader's clock can say so, since a build has none.

import { element } from "./dom.js";
import { say } from "./words.js";

/** @param {ParentNode} within */
export function markPast(within) {
  for (const end of within.querySelectorAll("[data-ends]")) {
    // With no zone, this is the end of that day where the reader is.
    const isPast = new Date(`${end.getAttribute("data-ends")}T24:00`) <= new Date();
    if (isPast) end.append(" ", element("span", { class: "tag warn", "data-past": "" }, say("status.support_ended")));
  }
}
