// Runs before the first paint, so that neither the colours nor the controls that need scripts flash. Being first, it
// is also the one to say that another script did not arrive.

document.documentElement.dataset.scripted = "";
try {
  document.documentElement.dataset.scheme = localStorage.getItem("relsite-scheme") ?? "";
} catch {
  // Where storage is blocked, the system's scheme holds.
}

{
  /** @param {string} sentence A key becomes its sentence as the script is published. See words.js. */
  const say = (sentence) => sentence;
  const PATIENCE_MS = 10_000;
  const assets = document.currentScript?.getAttribute("src")?.replace(/[^/]*$/, "") ?? "";
  const notice = Object.assign(document.createElement("p"), { className: "notice", role: "alert" });
  const reload = Object.assign(document.createElement("button"), { onclick: () => location.reload() });
  reload.append(say("common.reload"));
  notice.append(say("common.script_failed"), " ", reload);
  const show = () => document.querySelector("main")?.prepend(notice);
  let hasFailed = false;
  const fail = () => {
    hasFailed = true;
    show();
  };
  /** @param {EventTarget | null} target */
  const isOurs = (target) => target instanceof HTMLScriptElement && target.getAttribute("src")?.startsWith(assets);
  addEventListener("error", ({ target }) => isOurs(target) && fail(), true);
  addEventListener("unhandledrejection", ({ reason }) => /module/i.test(String(reason)) && fail());
  // The page is parsed by then, and waits only for its modules.
  const timer = setTimeout(() => document.readyState === "interactive" && show(), PATIENCE_MS);
  addEventListener("DOMContentLoaded", () => {
    clearTimeout(timer);
    if (hasFailed) show();
    else notice.remove();
  });
}
