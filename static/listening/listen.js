// One big button in place of the browser's own small controls, which stay if this does not run.
(function () {
  const audio = document.querySelector("audio");
  const player = document.querySelector(".player");
  const part = (selector) => player.querySelector(selector);
  const button = part(".play");
  const track = part("input");
  const clock = (seconds) => Math.floor(seconds / 60) + ":" + ("0" + Math.floor(seconds % 60)).slice(-2);
  let dragging = false;

  function show(label) {
    part(".label").textContent = button.dataset[label];
    player.classList.toggle("playing", label !== "play");
  }

  function showLength() {
    if (!isFinite(audio.duration)) return;
    track.max = audio.duration;
    part(".length").textContent = clock(audio.duration);
  }

  button.addEventListener("click", () => {
    part(".trouble").hidden = true;
    if (audio.error) audio.load();
    // A failure also arrives as the error event.
    if (audio.paused) Promise.resolve(audio.play()).catch(() => {});
    else audio.pause();
  });
  track.addEventListener("input", () => {
    dragging = true;
    part(".elapsed").textContent = clock(track.value);
  });
  track.addEventListener("change", () => {
    dragging = false;
    audio.currentTime = track.value;
  });
  audio.addEventListener("timeupdate", () => {
    if (dragging) return;
    track.value = audio.currentTime;
    part(".elapsed").textContent = clock(audio.currentTime);
  });
  audio.addEventListener("durationchange", showLength);
  audio.addEventListener("waiting", () => show(audio.paused ? "play" : "wait"));
  audio.addEventListener("playing", () => show("pause"));
  audio.addEventListener("pause", () => show("play"));
  audio.addEventListener("error", () => {
    show("play");
    part(".trouble").hidden = false;
  });

  showLength();
  audio.hidden = true;
  player.hidden = false;
})();
