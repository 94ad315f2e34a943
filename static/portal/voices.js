// Quicker marking of voices. The page works without it, with the browser's own players.

const passages = [...document.querySelectorAll(".passage")];
const players = passages.map((passage) => passage.querySelector("audio")).filter(Boolean);
const playOn = document.getElementById("play-on");

players.forEach((player, index) => {
  const passage = player.closest(".passage");
  const button = passage.querySelector(".play");
  [button.hidden, player.hidden, passage.querySelector("[data-time]").hidden] = [false, true, true];
  button.addEventListener("click", () => (player.paused ? play(player) : player.pause()));
  for (const change of ["play", "pause"]) {
    player.addEventListener(change, () => {
      passage.classList.toggle("playing", !player.paused);
      button.setAttribute("aria-pressed", !player.paused);
    });
  }
  player.addEventListener("ended", () => {
    const next = players[index + 1];
    if (!next || !playOn?.checked) return;
    next.closest(".passage").scrollIntoView({ block: "nearest" });
    play(next);
  });
});

// Pausing before the sound has loaded rejects the promise, which is no fault.
const play = (player) => player.play().catch(() => {});

for (const passage of passages) {
  passage.querySelector(".whose")?.addEventListener("click", () => passage.classList.remove("suggested"));
}

for (const button of document.querySelectorAll("[data-rest]")) {
  button.addEventListener("click", () => {
    for (const passage of passages.filter((passage) => !passage.querySelector(":checked"))) {
      passage.querySelector(`[value=${button.dataset.rest}]`).checked = true;
    }
  });
}

for (const helper of document.querySelectorAll("[data-with-script]")) helper.hidden = false;
