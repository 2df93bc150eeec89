// "Is it fixed in my version?" on an issue's page.

import { Answers } from "./answers.js";
import { judge, settingOf } from "./verdicts.js";

/** @type {(slug: string, form: HTMLFormElement) => Promise<import("./reply.js").Answerer>} */
export async function answerer(slug, form) {
  const answers = await Answers.open();
  const project = answers.project(slug);
  const key = JSON.parse(form.dataset.verdicts ?? "");
  const [entry, setting] = await Promise.all([answers.entry(key, project), settingOf(answers, project)]);
  if (!entry) throw new Error("the site no longer has the issue");
  return { lineage: setting.lineage, answer: (point, name) => judge(entry, point, name, setting) };
}
