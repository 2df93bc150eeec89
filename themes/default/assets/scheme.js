// Runs before the first paint, so that neither the colours nor the controls that need scripts flash.

document.documentElement.dataset.scripted = "";
try {
  document.documentElement.dataset.scheme = localStorage.getItem("relsite-scheme") ?? "";
} catch {
  // Where storage is blocked, the system's scheme holds.
}
