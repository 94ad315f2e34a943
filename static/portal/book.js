// Follows the making of the book, and shows it when it is done.

const making = document.querySelector("[data-progress]");

async function look() {
  try {
    const response = await fetch(making.dataset.progress);
    const latest = (await response.text()).trim();
    if (response.redirected || (response.ok && !latest)) return location.reload();
    if (response.ok && latest !== making.innerHTML.trim()) making.innerHTML = latest;
  } catch {
    // The network may be back by the next look.
  }
  setTimeout(look, 1500);
}

if (making) setTimeout(look, 1000);
