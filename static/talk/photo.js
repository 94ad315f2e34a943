// The photo that her family sent, for as long as she is being asked about it.
const photo = document.getElementById("photo");
/** Counts the questions put to the server, so that a slow answer cannot bring back a photo. */
let asked = 0;

export async function checkPhoto() {
  const mine = ++asked;
  try {
    const { id } = await (await fetch(`${photo.dataset.address}?which`)).json();
    if (mine !== asked) return;
    if (!id) return hidePhoto();
    const source = `${photo.dataset.address}?id=${id}`;
    if (photo.getAttribute("src") !== source) photo.src = source;
    photo.hidden = false;
  } catch {
    // The next reply asks again.
  }
}

export function hidePhoto() {
  asked++;
  photo.hidden = true;
  photo.removeAttribute("src");
}
