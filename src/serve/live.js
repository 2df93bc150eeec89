// Added to each page of the preview: reloads it after a build, and lays errors over it.

const generation = new URL(import.meta.url).search.slice(1);
const scrollKey = `relsite-scroll ${location.href}`;

const overlay = document.createElement("pre");
overlay.id = "relsite-errors";
overlay.role = "alert";
overlay.style.cssText = `position: fixed; inset: auto 1rem 1rem; z-index: 99; max-height: 70vh; margin: 0; padding: 1rem;
  overflow: auto; white-space: pre-wrap; font: 14px/1.5 monospace; color: #fff; background: #5c1010; border-radius: 8px`;

function connect() {
  const socket = new WebSocket(new URL("live", import.meta.url).href.replace(/^http/, "ws"));
  socket.onclose = () => setTimeout(connect, 1000);
  socket.onmessage = (message) => {
    /** @type {{generation: string, errors: string}} */
    const news = JSON.parse(message.data);
    if (news.generation !== generation) {
      sessionStorage.setItem(scrollKey, String(scrollY));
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
