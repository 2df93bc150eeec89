// A static host on loopback: under a sub-path, with a strict content security policy, counting what it sends.
// Its `intercept` may be set to a function that takes a request over by returning true.

import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".json": "application/json",
  ".txt": "text/plain",
  ".xml": "text/xml",
  ".svg": "image/svg+xml",
};

export async function host(
  folder,
  { compresses = false, prefix = "/some/where/", policy = "default-src 'self'" } = {},
) {
  const server = http.createServer((request, response) => {
    if (result.intercept?.(request, response)) return;
    const { pathname } = new URL(request.url, "http://localhost");
    const asked = path.join(folder, pathname.slice(prefix.length).replace(/(^|\/)$/, "$1index.html"));
    const exists = pathname.startsWith(prefix) && fs.statSync(asked, { throwIfNoEntry: false })?.isFile();
    const file = exists ? asked : path.join(folder, "404.html");
    const plain = fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
    const body = compresses ? gzipSync(plain) : plain;
    response.writeHead(exists ? 200 : 404, {
      "content-type": TYPES[path.extname(file)] ?? "application/octet-stream",
      "content-security-policy": policy,
      ...(compresses && { "content-encoding": "gzip" }),
    });
    result.bytes += body.length;
    result.requests += 1;
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  server.on("connection", (socket) => socket.unref());
  const result = { url: `http://127.0.0.1:${server.address().port}${prefix}`, bytes: 0, requests: 0 };
  return result;
}
