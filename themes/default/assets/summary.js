// Chooses the sentences of a report that the page and its Markdown share. src/cli/diff/summary.rs chooses the same ones.

import { list, say } from "./words.js";

/** @import { Comparison } from "./comparison.js" */
/** @typedef {ReturnType<typeof counts>} Counts */
/** @typedef {{by: string[], counts: Counts}} Hidden What a filter is, and what it hides. */
/** @typedef {[tone: string, sentence: string]} Headline */
/** @typedef {Comparison & {title: string, from: string, to: string, direction: number, headline: Headline, hidden?: Hidden}} Report */

/** @param {Comparison} comparison */
export function counts({ added, missing, reverted, unconfirmed, actions, advisories }) {
  return {
    added: added.length,
    missing: missing.length,
    reverted: reverted.length,
    unconfirmed: unconfirmed.length,
    actions: actions.length,
    advisories: advisories.length,
  };
}

/**
 * Each count that is not zero in words, with the id of its section.
 * @param {Counts} counts
 */
export function counted({ actions, advisories, missing, reverted, added, unconfirmed }) {
  return Object.entries({
    actions: actions && say("compare.count_actions", { count: actions }),
    advisories: advisories && say("compare.count_advisories", { count: advisories }),
    missing: missing && say("compare.count_missing", { count: missing }),
    reverted: reverted && say("compare.count_reverted", { count: reverted }),
    added: added && say("compare.count_added", { count: added }),
    unconfirmed: unconfirmed && say("compare.count_unconfirmed", { count: unconfirmed }),
  }).flatMap(([id, words]) => (words ? [{ id, words }] : []));
}

/** @param {Counts} counts */
export function inWords(counts) {
  return say("compare.counts", { list: list(counted(counts).map((it) => it.words)) || say("compare.no_difference") });
}

/**
 * The worst thing that the move does. Changes that an included project loses count too.
 * @type {(whole: Comparison, direction: number) => Headline}
 */
export function headlineOf(whole, direction) {
  if (direction === 0) return ["note", say("compare.same_release")];
  const all = [whole, ...whole.upstreams.flatMap((it) => it.inner ?? [])];
  const lost = all.flatMap((it) => [...it.missing, ...it.reverted]);
  const security = lost.filter((it) => it.isSecurity).length;
  const isUnsure =
    all.some((it) => it.unconfirmed.length + it.gaps.length + it.tagOnly.length + it.inProse.length > 0) ||
    whole.upstreams.some((it) => it.lacksNotes);
  const step = direction > 0 ? say("compare.upgrade") : say("compare.downgrade");
  if (security > 0) return ["no", say("compare.loses_security", { step, count: security })];
  if (whole.opened.length > 0) return ["no", say("compare.opens", { step, count: whole.opened.length })];
  if (lost.length > 0) return ["partly", say("compare.loses", { step, count: lost.length })];
  return isUnsure ? ["note", say("compare.may_lose", { step })] : ["yes", say("compare.loses_nothing", { step })];
}

/**
 * The release to choose instead, where the move loses something.
 * @param {Report} report
 */
export function betterTargetInWords({ to, route, withoutLoss, withLeastLoss }) {
  const { stream } = route[route.length - 1];
  if (!stream || withoutLoss?.version === to) return [];
  if (withoutLoss) return [say("compare.without_loss", { version: withoutLoss.version, stream })];
  if (withLeastLoss) return [say("compare.with_least_loss", { version: withLeastLoss.version, stream })];
  return [say("compare.none_without_loss", { stream })];
}

/**
 * What a reader must know to trust the counts.
 * @param {Report} report
 */
export function notes(report) {
  const { from, to, direction, isYanked, gaps, tagOnly, guesses, hidden, support, opened, regressions } = report;
  /** @param {string[]} versions */
  const firstAndMore = ([first, ...more]) =>
    list([first, ...(more[0] ? [say("common.more", { count: more.length })] : [])]);
  return [
    hidden && say("compare.filtered", { filters: list(hidden.by), counts: inWords(hidden.counts) }),
    direction < 0 && say("compare.is_downgrade", { from, to }),
    isYanked && say("compare.yanked", { version: to }),
    support?.[0],
    opened.length > 0 && say("compare.opened_count", { count: opened.length, from, to }),
    regressions.length > 0 && say("compare.regression_count", { count: regressions.length, from, to }),
    gaps.length > 0 && say("compare.gaps", { versions: list(gaps) }),
    tagOnly.length > 0 && say("compare.tag_only", { versions: firstAndMore(tagOnly) }),
    guesses.length > 0 && say("compare.guesses", { versions: firstAndMore(guesses) }),
  ].flatMap((sentence) => sentence || []);
}

/** @param {Report} report */
export function titles({ from, to, added, missing, reverted, unconfirmed, actions }) {
  /** @type {(title: string, rows: unknown[]) => string} */
  const withCount = (title, rows) => say("compare.with_count", { title, count: rows.length });
  return {
    actions: withCount(say("compare.actions"), actions),
    inProse: say("compare.in_prose"),
    advisories: say("compare.fixed"),
    opened: say("compare.opened"),
    regressions: say("compare.regressions"),
    upstreams: say("compare.upstreams"),
    missing: withCount(say("compare.missing", { from, to }), missing),
    reverted: withCount(say("compare.reverted"), reverted),
    added: withCount(say("compare.added"), added),
    unconfirmed: withCount(say("compare.unconfirmed"), unconfirmed),
  };
}

/** @type {Record<string, string>} The label of each kind of action. */
export const ACTIONS = {
  required: say("action.required"),
  breaking: say("action.breaking"),
  upgrade: say("action.upgrade"),
  warning: say("action.warning"),
  removed: say("action.removed"),
  deprecated: say("action.deprecated"),
  "known-issue": say("action.known_issue"),
};

/**
 * The actions of each release under its name, for each stop. A stop has a title only where the route has several.
 * @param {Report} report
 */
export function byStop({ actions, route }) {
  return [...Map.groupBy(actions, (action) => action.stop)].map(([stop, ofStop]) => ({
    title: route.length > 1 ? say("compare.at_stop", { version: stop.version }) : "",
    releases: [...Map.groupBy(ofStop, (action) => action.release)].map(([{ version }, own]) => {
      return { name: own[0].upstream ? `${own[0].upstream} ${version}` : version, actions: own };
    }),
  }));
}

/**
 * The sentence for a move that has to stop on its way.
 * @param {Report} report
 */
export function routeInWords({ from, route }) {
  return route.length > 1
    ? [say("compare.route", { route: [from, ...route.map((it) => it.version)].join(" → ") })]
    : [];
}

/** @param {Report} report */
export function contents({ bundled, imagesAdded, imagesRemoved }) {
  const versions = bundled.map(({ name, from, to }) => {
    if (from && to) return say("compare.moved", { name, from, to });
    return from
      ? say("compare.no_longer_listed", { name, version: from })
      : say("compare.newly_listed", { name, version: to ?? "" });
  });
  const images = [
    ...imagesAdded.map((name) => say("compare.image_added", { name })),
    ...imagesRemoved.map((name) => say("compare.image_removed", { name })),
  ];
  return Object.entries({ [say("compare.bundled")]: versions, [say("compare.images")]: images }).filter(
    ([, lines]) => lines.length > 0,
  );
}
