// Keeps the code fresh, and moves on once the device is paired.
import { deviceStatus } from "./status.js";

const POLL_MS = 2000;
// A browser that refuses cookies is never known again, and each reload asks for a new code.
const RELOAD_UNKNOWN_AFTER_MS = 120000;
const loadedAt = Date.now();
const code = document.getElementById("code");

async function poll() {
  const status = await deviceStatus();
  document.getElementById("offline").hidden = status !== null;
  if (status?.paired || (status?.code === null && Date.now() - loadedAt > RELOAD_UNKNOWN_AFTER_MS)) {
    location.reload();
    return;
  }
  if (status?.code && status.code !== code.textContent) {
    code.firstElementChild.textContent = status.code.slice(0, 3);
    code.lastElementChild.textContent = status.code.slice(3);
  }
  setTimeout(poll, POLL_MS);
}

setTimeout(poll, POLL_MS);
