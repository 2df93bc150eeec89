// Follows every link of a built site.

import fs from "node:fs";
import path from "node:path";
import { filesIn } from "./site.js";

/** The links that lead to no file, or to no anchor in it. */
export function brokenLinks(folder) {
  const files = new Set(filesIn(folder));
  const pages = [...files].filter((file) => file.endsWith(".html") && file !== "404.html");
  const values = (file, attribute) => {
    const html = fs.readFileSync(path.join(folder, file), "utf8");
    return new Set(Array.from(html.matchAll(attribute), (found) => Buffer.from(found[1]).toString()));
  };
  const anchors = new Map(pages.map((file) => [file, values(file, / id="([^"]*)"/g)]));
  return pages.flatMap((file) => {
    const broken = [...values(file, / (?:href|src|action)="(?![a-z]+:)([^"]*)"/g)].filter((link) => {
      const url = new URL(link, `file:///site/${file}`);
      const target = url.pathname.replace(/\/$/, "/index.html").replace(/^\/site\//, "");
      return !files.has(target) || (url.hash && !anchors.get(target)?.has(decodeURIComponent(url.hash.slice(1))));
    });
    return broken.map((link) => `${file}: ${link}`);
  });
}
