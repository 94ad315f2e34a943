// A search is a GET, so that Back returns to its results. One too long for an address goes by POST.
const LONGEST_ADDRESS = 3000;

document.querySelector("form.search").addEventListener("submit", ({ target: form }) => {
  const isLong = new URLSearchParams({ q: form.elements.q.value }).toString().length > LONGEST_ADDRESS;
  form.method = isLong ? "post" : "get";
  form.action = location.pathname;
  form.elements.csrfmiddlewaretoken?.remove();
  if (isLong) {
    const token = { type: "hidden", name: "csrfmiddlewaretoken", value: form.dataset.csrf };
    form.append(Object.assign(document.createElement("input"), token));
  }
});
