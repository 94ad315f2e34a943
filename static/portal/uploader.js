// Sends a large file in pieces through the API, so that a broken connection costs one piece. A small file, or any
// file in a browser without scripts, goes with the plain form.

const panel = document.getElementById("uploader");
const form = panel.closest("form");
const bar = panel.querySelector("progress");
const status = panel.querySelector("[role=status]");
const refusal = document.getElementById("uploader-refusal");
const PAUSES_SECONDS = [1, 2, 5, 10, 20, 30, 30, 30];

class Refused extends Error {}

async function post(address, body) {
  const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
  if (!(body instanceof FormData)) [headers["Content-Type"], body] = ["application/json", JSON.stringify(body)];
  for (const seconds of PAUSES_SECONDS) {
    const response = await fetch(address, { method: "POST", headers, body }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (response?.ok && answer) return answer;
    if (response?.status >= 400 && response.status < 500 && ![408, 429].includes(response.status)) {
      const { message, fields = {} } = answer?.error ?? {};
      throw new Refused(Object.values(fields).flat()[0] ?? message ?? panel.dataset.stopped);
    }
    status.textContent = panel.dataset.waiting;
    await new Promise((resume) => setTimeout(resume, 1000 * seconds));
  }
  throw new Refused(panel.dataset.stopped);
}

// A phone's picker may date its copy of a file anew each time, so the file is known by its two ends.
async function version(file) {
  const ends = new Uint8Array(await new Blob([file.slice(0, 65536), file.slice(-65536)]).arrayBuffer());
  return String(ends.reduce((hash, byte) => Math.imul(hash ^ byte, 16777619) >>> 0, 2166136261));
}

async function send(file) {
  let upload = await post(panel.dataset.uploads, { name: file.name, size: file.size, version: await version(file) });
  const address = `${panel.dataset.uploads}/${upload.id}`;
  while (upload.received < file.size) {
    bar.value = upload.received / file.size;
    status.textContent = `${panel.dataset.sending} ${Math.floor(100 * bar.value)}%`;
    const piece = new FormData();
    piece.append("offset", upload.received);
    piece.append("file", file.slice(upload.received, upload.received + upload.piece_size), "piece");
    upload = await post(`${address}/pieces`, piece);
  }
  bar.removeAttribute("value");
  status.textContent = panel.dataset.checking;
  return post(`${address}/finish`, {});
}

const askBeforeLeaving = (event) => event.preventDefault();

function setBusy(isBusy) {
  panel.hidden = !isBusy;
  for (const control of form.querySelectorAll("button, [type=file]")) control.disabled = isBusy;
  (isBusy ? addEventListener : removeEventListener)("beforeunload", askBeforeLeaving);
}

form.addEventListener("submit", async (event) => {
  const [file] = form.elements.file.files;
  if (!file || file.size <= Number(panel.dataset.pieceSize)) return;
  event.preventDefault();
  refusal.hidden = true;
  setBusy(true);
  const awake = await navigator.wakeLock?.request().catch(() => null);
  try {
    const { page } = await send(file);
    setBusy(false);
    location.assign(page);
  } catch (error) {
    setBusy(false);
    refusal.querySelector("p").textContent = error instanceof Refused ? error.message : panel.dataset.stopped;
    refusal.hidden = false;
  } finally {
    awake?.release();
  }
});
