// Keeps the ward screen current. Only what has changed is replaced, so that focus and a half-made choice stay.
const EVERY_MS = 5000;
const GIVE_UP_MS = 10000;
let misses = 0;

async function refresh() {
  try {
    const response = await fetch(location.href, { redirect: "error", signal: AbortSignal.timeout(GIVE_UP_MS) });
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const shown of document.querySelectorAll("[data-live]")) {
      const part = fresh.getElementById(shown.id);
      if (part && !part.isEqualNode(shown)) {
        shown.className = part.className;
        shown.replaceChildren(...part.childNodes);
      }
    }
    document.title = fresh.title;
    misses = 0;
  } catch {
    misses += 1;
  }
  document.getElementById("stale").hidden = misses < 2;
  document.getElementById("summary").hidden = misses >= 2;
  setTimeout(refresh, EVERY_MS);
}

setTimeout(refresh, EVERY_MS);
