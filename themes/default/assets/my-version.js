// The box "Your version": finds the project and the release that the reader means, and shows the page's answer for it.

import { element, failure, fill, find, root } from "./dom.js";
import { loadLineage } from "./lineage.js";
import { mine, remember } from "./mine.js";
import { asElement, forEachBuild } from "./reply.js";
import { findRelease, havingVersion, pointsOf } from "./versions.js";
import { say } from "./words.js";

/** @import { Lineage } from "./lineage.js" */
/** @import { Mine } from "./mine.js" */
/** @import { Answerer, Reply } from "./reply.js" */
/** @typedef {{slug: string, lineage: Lineage}} Candidate */

const LOADING_MS = 500;

/** @type {WeakMap<HTMLFormElement, number>} */
const turns = new WeakMap();

/** @param {HTMLFormElement} form */
const slugsOf = (form) => form.dataset.project?.split(" ").filter(Boolean) ?? [];

/** @type {(form: HTMLFormElement) => Promise<Candidate[]>} */
const candidatesOf = (form) =>
  Promise.all(slugsOf(form).map(async (slug) => ({ slug, lineage: await loadLineage(root, slug) })));

/**
 * Offers every version, newest first. If they are out of reach, asking will say so.
 * @param {HTMLFormElement} form
 */
export async function suggest(form) {
  const candidates = await candidatesOf(form).catch(() => []);
  const options = candidates.flatMap(({ lineage: { releases, names } }) => {
    const label = candidates.length > 1 ? names[1] : "";
    const numbered = releases.filter((it) => it.stream);
    return numbered.toReversed().map((it) => new Option(label, it.version));
  });
  fill(find("datalist", HTMLElement, form), options);
}

/**
 * The projects that a text may mean, and its version. A project's name may stand before the version.
 * @type {(candidates: Candidate[], text: string) => [Candidate[], string]}
 */
function meantBy(candidates, text) {
  const [, name, version] = /^(.+?)[\s@]+(\S+)$/.exec(text) ?? [];
  /** @param {Candidate} it */
  const isNamed = (it) => [it.slug, ...it.lineage.names].some((own) => own.toLowerCase() === name?.toLowerCase());
  const named = candidates.filter(isNamed);
  const [pool, typed] = named.length > 0 ? [named, version] : [candidates, text];
  const having = havingVersion(pool, typed);
  return [having.length > 0 ? having : pool.filter((it) => pointsOf(it.lineage, typed).length > 0), typed];
}

/** @param {HTMLFormElement} form */
export function submit(form) {
  const text = find("input", HTMLInputElement, form).value.trim();
  return present(form, async () => {
    const [meant, typed] = meantBy(await candidatesOf(form), text);
    /** @param {Candidate} candidate */
    const choose = ({ slug, lineage }) => {
      const version = findRelease(lineage, typed)?.version ?? typed.replace(/^v(?=\d)/i, "");
      remember({ slug, version, title: lineage.names[1] });
    };
    if (meant.length === 0) return [{ answer: "unknown", headline: say("mine.not_found", { version: typed }) }];
    if (meant.length === 1) {
      choose(meant[0]);
      return [];
    }
    const actions = meant.map((it) => {
      const button = element("button", { type: "button" }, it.lineage.names[1]);
      button.onclick = () => choose(it);
      return button;
    });
    return [{ answer: "unknown", headline: say("mine.which_project", { version: typed }), actions }];
  });
}

/** @type {(form: HTMLFormElement, own: Mine) => Promise<Reply[]>} */
async function repliesFor(form, { slug, version }) {
  const { asks, verdicts } = form.dataset;
  const script = verdicts ? "./of-issue.js" : asks === "security" ? "./of-security.js" : "./of-project.js";
  /** @type {{answerer: (slug: string, form: HTMLFormElement) => Promise<Answerer>}} */
  const { answerer } = await import(script);
  const { lineage, answer } = await answerer(slug, form);
  const title = slugsOf(form).length > 1 ? lineage.names[1] : "";
  const replies = await forEachBuild(lineage, version, answer, title);
  return replies.length > 0 ? replies : [{ answer: "unknown", headline: say("mine.not_found", { version }) }];
}

/**
 * Shows the replies that `work` comes to, unless the box has been asked something else by then.
 * @type {(form: HTMLFormElement, work: () => Promise<Reply[]>) => Promise<void>}
 */
async function present(form, work) {
  const output = find("output", HTMLElement, form);
  const turn = (turns.get(form) ?? 0) + 1;
  turns.set(form, turn);
  delete output.dataset.answer;
  const timer = setTimeout(() => turns.get(form) === turn && fill(output, [say("mine.checking")]), LOADING_MS);
  const replies = await work().catch(() => undefined);
  clearTimeout(timer);
  if (turns.get(form) !== turn) return;
  fill(output, replies?.map(asElement) ?? [failure(say("mine.failed"), () => present(form, work))]);
  if (replies?.length !== 0) output.dataset.answer = replies?.[0].answer ?? "unknown";
  form.dispatchEvent(new CustomEvent("relsite-replies", { bubbles: true, detail: replies ?? [] }));
}

/** Hundreds of issues may share a page. Of those, only the one that the reader is at is answered. */
function answerAll() {
  for (const form of document.querySelectorAll("form")) {
    if (!form.matches(".ask") || form.closest(".issue[id]:not(:target, :focus-within)")) continue;
    const own = slugsOf(form).flatMap((slug) => mine().get(slug) ?? []);
    const input = find("input", HTMLInputElement, form);
    if (document.activeElement !== input) input.value = own.length === 1 ? own[0].version : "";
    present(form, async () => (await Promise.all(own.map((it) => repliesFor(form, it)))).flat());
  }
}

if (mine().size > 0) answerAll();
addEventListener("relsite-versions", answerAll);
addEventListener("hashchange", () => document.querySelector(".issue[id]") && answerAll());
