// Chooses the sentences of a report that the page and its Markdown share. Their wordings come as data.

import { count, thousands } from "./dom.js";

/** @import { Comparison, Say } from "./comparison.js" */
/** @typedef {ReturnType<typeof counts>} Counts */
/** @typedef {{by: string[], counts: Counts}} Hidden What a filter is, and what it hides. */
/** @typedef {Comparison & {title: string, from: string, to: string, direction: number, hidden?: Hidden}} Report */

/** @param {Comparison} comparison */
export function counts({ added, missing, reverted, unconfirmed, actions, advisories }) {
  return {
    added: added.length,
    missing: missing.length,
    reverted: reverted.length,
    unconfirmed: unconfirmed.length,
    actions: actions.length,
    advisories: advisories.length,
    securityLosses: [...missing, ...reverted].filter((change) => change.isSecurity).length,
  };
}

/** @type {(counts: Counts, say: Say) => string} */
export function inWords({ added, missing, reverted, unconfirmed, actions, advisories, securityLosses }, say) {
  const fixed = say(advisories === 1 ? "OneAdvisory" : "Advisories", thousands(advisories));
  const lost = [missing, reverted, unconfirmed].map(thousands);
  const sentence = say("Counts", count(added, "change"), ...lost, count(actions, "action"), fixed);
  return securityLosses > 0 ? `${sentence} ${say("SecurityLosses", thousands(securityLosses))}` : sentence;
}

/**
 * What a reader must know to trust the counts.
 * @param {Report} report
 */
export function remarks(report) {
  const { from, to, direction, isYanked, gaps, tagOnly, guesses, hidden, support, opened, say } = report;
  /** @param {string[]} versions */
  const firstAndMore = ([first, ...more]) => (more.length > 0 ? say("AndMore", first, thousands(more.length)) : first);
  const { route, withoutLoss, withLeastLoss, regressions } = report;
  const { stream } = route[route.length - 1];
  return [
    withoutLoss && withoutLoss.version !== to && say("WithoutLoss", withoutLoss.version, stream),
    withLeastLoss && say("WithLeastLoss", stream, withLeastLoss.version),
    !withoutLoss && !withLeastLoss && stream && say("NoneWithoutLoss", stream),
    hidden && say("Filtered", new Intl.ListFormat("en-GB").format(hidden.by), inWords(hidden.counts, say)),
    direction === 0 && say("SameRelease"),
    direction < 0 && say("Downgrade", to, from),
    isYanked && say("Yanked", to),
    support?.[0],
    opened.length > 0 && say("OpenedCount", to, from, thousands(opened.length)),
    regressions.length > 0 && say("RegressionCount", thousands(regressions.length)),
    gaps.length > 0 && say("Gaps", gaps.join(", ")),
    tagOnly.length > 0 && say("TagOnly", firstAndMore(tagOnly)),
    guesses.length > 0 && say("Guesses", firstAndMore(guesses)),
  ].flatMap((sentence) => sentence || []);
}

/** @param {Report} report */
export function titles({ to, added, missing, reverted, unconfirmed, actions, say }) {
  return {
    actions: say("Actions", count(actions.length, "action")),
    inProse: say("InProse"),
    advisories: say("Fixed"),
    opened: say("Opened"),
    regressions: say("Regressions"),
    upstreams: say("Upstreams"),
    missing: say("Missing", to, count(missing.length, "change")),
    reverted: say("Reverted", count(reverted.length, "change")),
    added: say("Added", count(added.length, "change")),
    unconfirmed: say("Unconfirmed", count(unconfirmed.length, "change")),
  };
}

/**
 * The actions of each release under its name, for each stop. A stop has a title only where the route has several.
 * @param {Report} report
 */
export function byStop({ actions, route, say }) {
  return [...Map.groupBy(actions, (action) => action.stop)].map(([stop, ofStop]) => ({
    title: route.length > 1 ? say("AtStop", stop.version) : "",
    releases: [...Map.groupBy(ofStop, (action) => action.release)].map(([{ version }, own]) => {
      return { name: own[0].upstream ? `${own[0].upstream} ${version}` : version, actions: own };
    }),
  }));
}

/**
 * The sentence that opens a report, if the move has to stop on its way.
 * @param {Report} report
 */
export function routeInWords({ from, route, say }) {
  return route.length > 1 ? [say("Route", [from, ...route.map((it) => it.version)].join(" → "))] : [];
}

/** @param {Report} report */
export function contents({ bundled, imagesAdded, imagesRemoved, say }) {
  const versions = bundled.map(({ name, from, to }) => {
    if (from && to) return say("Moved", name, from, to);
    return from ? say("NoLongerListed", name, from) : say("NewlyListed", name, to ?? "");
  });
  const images = [
    ...imagesAdded.map((it) => say("ImageAdded", it)),
    ...imagesRemoved.map((it) => say("ImageRemoved", it)),
  ];
  return Object.entries({ [say("Bundled")]: versions, [say("Images")]: images }).filter(
    ([, lines]) => lines.length > 0,
  );
}
