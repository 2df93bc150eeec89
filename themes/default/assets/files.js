// Reads the site's JSON files.

/**
 * @param {URL} url
 * @param {RequestCache} cache
 * @returns {Promise<any>}
 */
export async function fetchJson(url, cache = "default") {
  const response = await fetch(url, { cache });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return response.json();
}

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
