// Refuses too much before any of it is sent, and shows that a long upload is under way.
const chooser = document.getElementById("photos");
const submit = chooser?.form.querySelector("[data-busy]");
const resting = submit?.textContent;

chooser?.addEventListener("change", () => {
  const megabytes = [...chooser.files].reduce((sum, file) => sum + file.size, 0) / 1024 / 1024;
  const fits = chooser.files.length <= chooser.dataset.files && megabytes <= chooser.dataset.megabytes;
  chooser.setCustomValidity(fits ? "" : chooser.dataset.tooMuch);
  if (!fits) chooser.reportValidity();
});
chooser?.form.addEventListener("submit", () => (submit.textContent = submit.dataset.busy));
addEventListener("pageshow", () => submit && (submit.textContent = resting));
