// Added to each page of the preview: reloads it after a build, and lays errors and warnings over it.

const generation = new URL(import.meta.url).search.slice(1);
const scrollKey = `relsite-scroll ${location.href}`;
const foldedKey = "relsite-folded-warnings";

const overlay = document.createElement("pre");
overlay.id = "relsite-errors";
overlay.role = "alert";
overlay.style.cssText = `position: fixed; inset: auto 1rem 1rem; z-index: 99; max-height: 70vh; margin: 0; padding: 1rem;
  overflow: auto; white-space: pre-wrap; font: 14px/1.5 monospace; color: #fff; background: #5c1010; border-radius: 8px`;

const [warnings, summary, details] = ["details", "summary", "pre"].map((tag) => document.createElement(tag));
warnings.id = "relsite-warnings";
warnings.append(summary, details);
warnings.style.cssText = `position: fixed; inset: auto 1rem 1rem auto; z-index: 98; max-width: calc(100vw - 2rem); margin: 0;
  padding: 0.5rem 1rem; font: 14px/1.5 monospace; color: #fff; background: #5a3d00; border-radius: 8px`;
details.style.cssText = "max-height: 50vh; overflow: auto; white-space: pre-wrap; font: inherit";

/** @param {string[]} texts */
function showWarnings(texts) {
  if (texts.length === 0) return warnings.remove();
  summary.textContent = texts.length === 1 ? "1 warning" : `${texts.length} warnings`;
  details.textContent = texts.join("\n\n");
  // The reader can fold them away for as long as they stay the same.
  warnings.toggleAttribute("open", sessionStorage.getItem(foldedKey) !== details.textContent);
  document.body.append(warnings);
}

warnings.ontoggle = () => sessionStorage.setItem(foldedKey, warnings.hasAttribute("open") ? "" : details.textContent);

function connect() {
  const socket = new WebSocket(new URL("live", import.meta.url).href.replace(/^http/, "ws"));
  socket.onclose = () => setTimeout(connect, 1000);
  socket.onmessage = (message) => {
    /** @type {{generation: string, errors: string, warnings: string[]}} */
    const news = JSON.parse(message.data);
    showWarnings(news.warnings);
    if (news.generation !== generation) {
      if (!("keepsPlace" in document.documentElement.dataset)) sessionStorage.setItem(scrollKey, String(scrollY));
      location.reload();
    } else if (news.errors) {
      overlay.textContent = news.errors;
      document.body.append(overlay);
    } else {
      overlay.remove();
    }
  };
}

const position = sessionStorage.getItem(scrollKey);
sessionStorage.removeItem(scrollKey);
if (position) scrollTo(0, Number(position));
connect();
