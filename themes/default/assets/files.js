// Reads the site's files.

/** A host is given up on when it has finished no request for this long. */
const PATIENCE_MS = 10_000;

let waiting = new AbortController();
let open = 0;
let timer = 0;

/** Requests queue behind each other, so only the time since the last one finished shows a host that hangs. */
function watch() {
  clearTimeout(timer);
  if (open === 0) return;
  timer = setTimeout(() => {
    waiting.abort();
    waiting = new AbortController();
  }, PATIENCE_MS);
}

/**
 * @param {URL} url
 * @param {RequestCache} cache
 */
async function fetchText(url, cache = "default") {
  if (++open === 1) watch();
  try {
    const response = await fetch(url, { cache, signal: waiting.signal });
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    return await response.text();
  } finally {
    open--;
    watch();
  }
}

/** @type {(url: URL, cache?: RequestCache) => Promise<any>} */
export const fetchJson = async (url, cache) => JSON.parse(await fetchText(url, cache));

/**
 * Makes each value once. A failure is forgotten, so that a retry really tries again.
 * @template Value
 * @param {(key: string) => Promise<Value>} make
 * @returns {(key: string) => Promise<Value>}
 */
export function remembering(make) {
  /** @type {Map<string, Promise<Value>>} */
  const known = new Map();
  return (key) => {
    let value = known.get(key);
    if (!value) {
      value = make(key);
      known.set(key, value);
      value.catch(() => known.delete(key));
    }
    return value;
  };
}

/**
 * Orders text by code point, as the generator does. JavaScript's own order is by UTF-16 unit.
 * @param {string} a
 * @param {string} b
 */
export function byCodePoint(a, b) {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}
