// The Snowball English algorithm, in the version that tantivy stems the index with. A test holds the two together.

/**
 * From "a:b c" to a map of a to b, and of c to nothing.
 * @param {string} pairs
 */
const table = (pairs) => new Map(pairs.split(/\s+/).map((pair) => [pair.split(":")[0], pair.split(":")[1] ?? ""]));

const IRREGULAR = table("early:earli gently:gentl idly:idl only:onli singly:singl skies:sky skis:ski ugly:ugli");
const DERIVED = table(`tional:tion enci:ence anci:ance abli:able entli:ent izer:ize ization:ize ational:ate ation:ate
  ator:ate alism:al aliti:al alli:al fulness:ful fulli:ful ousli:ous ousness:ous iveness:ive iviti:ive biliti:ble
  bli:ble ogist:og ogi:og lessli:less li`);
const INFLECTED = table("tional:tion ational:ate alize:al icate:ic iciti:ic ical:ic ful ness ative");
const RESIDUAL = table("al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize ion");

/** What must stand before a suffix for it to go. */
const AFTER = new Map(Object.entries({ ogi: /l$/, li: /[cdeghkmnrt]$/, ion: /[st]$/ }));
const SHORT_SYLLABLE = /([^aeiouy][aeiouy][^aeiouywxY]|^[aeiouy][^aeiouy]|past)$/;

/** @param {string} word In lower case. Only one of English letters has another stem than itself. */
export function stem(word) {
  if (!/^[a-z]{3,}$/.test(word) || /^(andes|atlas|bias|cosmos|howe|news|sky)$/.test(word)) return word;
  return IRREGULAR.get(word) ?? regular(word.replace(/^y/, "Y").replace(/([aeiouy])y/g, "$1Y")).toLowerCase();
}

/** @param {string} whole With Y for a y that is a consonant. */
function regular(whole) {
  /** @param {number} from */
  const region = (from) => from + (/^.*?[aeiouy][^aeiouy]/.exec(whole.slice(from))?.[0].length ?? whole.length);
  const r1 = /^(arsen|commun|emerg|gener|inter|later|organ|past|univers)/.exec(whole)?.[0].length ?? region(0);
  const r2 = region(r1);

  let word = withoutTense(withoutPlural(whole), r1).replace(/(?<=.[^aeiouy])[yY]$/, "i");
  word = replaceSuffix(word, DERIVED, r1);
  word = replaceSuffix(word, INFLECTED, word.endsWith("ative") ? r2 : r1);
  word = replaceSuffix(word, RESIDUAL, r2);
  const start = word.slice(0, -1);
  const dropsE = word.endsWith("e") && (start.length >= r2 || (start.length >= r1 && !SHORT_SYLLABLE.test(start)));
  return dropsE || (word.endsWith("ll") && start.length >= r2) ? start : word;
}

/** @param {string} word */
function withoutPlural(word) {
  if (word.endsWith("sses")) return word.slice(0, -2);
  if (/ie[ds]$/.test(word)) return word.slice(0, word.length > 4 ? -2 : -1);
  return /[aeiouy].*[^us]s$/.test(word) ? word.slice(0, -1) : word;
}

/**
 * @param {string} word
 * @param {number} r1
 */
function withoutTense(word, r1) {
  const [, start, suffix] = /^(.*?)(eed|eedly|ed|edly|ing|ingly)$/.exec(word) ?? [];
  if (!suffix || /^((succ|proc|exc)eed(ly)?|(even|cann|inn|earr|herr|out)ing)$/.test(word)) return word;
  if (suffix.startsWith("eed")) return start.length >= r1 ? `${start}ee` : word;
  if (/^[^aeiouy]ying$/.test(word)) return `${word[0]}ie`;
  if (!/[aeiouy]/.test(start)) return word;
  if (/([bdfgmnprt])\1$/.test(start)) return /^[aeo]..$/.test(start) ? start : start.slice(0, -1);
  return /(at|bl|iz)$/.test(start) || (start.length === r1 && SHORT_SYLLABLE.test(start)) ? `${start}e` : start;
}

/**
 * Replaces the longest of `suffixes` that the word has, if it lies in the region.
 * @param {string} word
 * @param {Map<string, string>} suffixes
 * @param {number} region
 */
function replaceSuffix(word, suffixes, region) {
  for (let at = Math.max(0, word.length - 7); at < word.length; at++) {
    const [start, suffix] = [word.slice(0, at), word.slice(at)];
    if (!suffixes.has(suffix)) continue;
    return at >= region && (AFTER.get(suffix)?.test(start) ?? true) ? start + suffixes.get(suffix) : word;
  }
  return word;
}
