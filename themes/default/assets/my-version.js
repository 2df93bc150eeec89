// "Is it in my version?" on an issue's page.

import { Answers } from "./answers.js";
import { find } from "./dom.js";
import { judge, reply, say, settingOf } from "./verdicts.js";
import { severalBuilds } from "./versions.js";

const LOADING_MS = 500;

/**
 * @param {HTMLFormElement} form
 * @param {string} typed
 */
async function replyTo({ dataset }, typed) {
  const answers = await Answers.open();
  const project = answers.manifest.projects.find((it) => it.slug === dataset.project);
  if (!project) throw new Error("the site no longer has the project");
  const key = JSON.parse(dataset.verdicts ?? "");
  const [entry, setting] = await Promise.all([answers.entry(key, project), settingOf(answers, project)]);
  if (!entry) throw new Error("the site no longer has the issue");
  const whyUnknown = severalBuilds(setting.lineage, typed) ?? say(answers, "NotInArchive", typed);
  return (await judge(entry, typed, setting)) ?? reply("unknown", typed, whyUnknown);
}

/** @param {HTMLFormElement} form */
export async function answer(form) {
  const typed = find("input", HTMLInputElement, form).value.trim();
  const output = find("output", HTMLOutputElement, form);
  output.value = "";
  const timer = setTimeout(() => Object.assign(output, { className: "", value: "Checking…" }), LOADING_MS);
  const { answer, tone, sentence } = await replyTo(form, typed).catch(() => {
    return reply("unknown", typed, "The answers could not be loaded. Try again.");
  });
  clearTimeout(timer);
  output.dataset.answer = answer;
  output.className = tone;
  output.value = sentence;
}
