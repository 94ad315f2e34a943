/** The server's view of this device, {paired, code, binding}, or null when it cannot be reached. */
export async function deviceStatus() {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), 10000);
  try {
    const response = await fetch(document.querySelector("main").dataset.status, { signal: giveUp.signal });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}
