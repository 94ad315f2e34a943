// Keeps an import's progress fresh. Only that section is replaced, so a file chosen meanwhile stays chosen.

const EVERY_MS = 2000;
const progress = document.getElementById("import-progress");

async function refresh() {
  try {
    const response = await fetch(location.href);
    if (response.status >= 500) throw new Error("The server is restarting");
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(progress.id);
    if (progress.dataset.then === "reload" && !fresh?.querySelector("[data-busy]")) return location.reload();
    if (!fresh) return;
    if (fresh.innerHTML !== progress.innerHTML) progress.replaceChildren(...fresh.childNodes);
  } catch {
    // The next look may find the server again.
  }
  watch();
}

function watch() {
  if (progress?.querySelector("[data-busy]")) setTimeout(refresh, EVERY_MS);
}

watch();
