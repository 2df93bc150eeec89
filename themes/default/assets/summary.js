// The words of a report that the page and its Markdown share. src/cli/diff has the same for the command.

import { count } from "./dom.js";

/** @import { Action, Comparison } from "./comparison.js" */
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

/** @param {Counts} counts */
export function inWords({ added, actions, securityLosses, ...others }) {
  const [missing, reverted, unconfirmed, advisories, losses] = [
    others.missing,
    others.reverted,
    others.unconfirmed,
    others.advisories,
    securityLosses,
  ].map((number) => number.toLocaleString("en"));
  return [
    `${count(added, "change")} added, ${missing} missing, ${reverted} reverted, ${unconfirmed} unconfirmed;`,
    `${count(actions, "action")}, ${advisories} ${others.advisories === 1 ? "advisory" : "advisories"} fixed.`,
    ...(securityLosses > 0 ? [`Security fixes among the lost: ${losses}.`] : []),
  ].join(" ");
}

/**
 * What a reader must know to trust the counts.
 * @param {Report} report
 */
export function remarks(report) {
  const { from, to, direction, isYanked, gaps, tagOnly, guesses, hidden, support, opened } = report;
  const filters = new Intl.ListFormat("en-GB").format(hidden?.by ?? []);
  return [
    hidden && `Filtered by ${filters}, which hides ${inWords(hidden.counts)}`,
    direction === 0 && "These are the same release.",
    direction < 0 && `This is a downgrade: ${to} is older than ${from}.`,
    isYanked && `${to} was yanked. Choose another target.`,
    support?.[0],
    opened.length > 0 && `Advisories that ${to} is open to and ${from} is not: ${opened.length.toLocaleString("en")}.`,
    gaps.length > 0 &&
      `The way passes through ${gaps.join(", ")}, which this archive lacks, so these lists may be incomplete.`,
    tagOnly.length > 0 && `There are no notes for ${firstAndMore(tagOnly)}, so these lists may be incomplete.`,
    guesses.length > 0 && `The notes name no predecessor for ${firstAndMore(guesses)}, so the way there is a guess.`,
  ].flatMap((sentence) => sentence || []);
}

/** @param {string[]} versions */
function firstAndMore([first, ...others]) {
  return others.length > 0 ? `${first} and ${others.length.toLocaleString("en")} more` : first;
}

/** @param {Report} report */
export function titles({ to, added, missing, reverted, unconfirmed, actions }) {
  return {
    actions: `Before you upgrade: ${count(actions.length, "action")}`,
    inProse: "Notes in prose, to read whole",
    advisories: "Advisories fixed",
    opened: "Advisories opened",
    upstreams: "Upstream projects",
    missing: `Missing from ${to}: ${count(missing.length, "change")}`,
    reverted: `Reverted on the way: ${count(reverted.length, "change")}`,
    added: `Added: ${count(added.length, "change")}`,
    unconfirmed: `Unconfirmed: ${count(unconfirmed.length, "change")}`,
  };
}

/**
 * The actions of each release, under its name.
 * @param {Action[]} actions
 */
export function byRelease(actions) {
  return [...Map.groupBy(actions, (action) => action.release)].map(([{ version }, own]) => {
    return { name: own[0].upstream ? `${own[0].upstream} ${version}` : version, actions: own };
  });
}

/** @param {Report} report */
export function whyProbable({ to }) {
  return `Nothing shows that ${to} has these, and nothing rules them out. Most fixes reach the main line first, so it probably has them.`;
}

/** @param {Report} report */
export function contents({ bundled, imagesAdded, imagesRemoved }) {
  const versions = bundled.map(({ name, from, to }) => {
    if (from && to) return `${name}: ${from} to ${to}`;
    return from ? `${name}: ${from}, no longer listed` : `${name}: ${to}, not listed before`;
  });
  const images = [...imagesAdded.map((name) => `${name} added`), ...imagesRemoved.map((name) => `${name} removed`)];
  return Object.entries({ "Bundled versions": versions, Images: images }).filter(([, lines]) => lines.length > 0);
}
