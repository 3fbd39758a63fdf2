// Shows tiles that the server has made and escaped, and reports clicks on them.

export default function ({ parentElement, data, setTriggerValue }) {
  const gallery = parentElement.querySelector(".dl-gallery");
  if (gallery.shown !== data) gallery.innerHTML = gallery.shown = data;
  gallery.onclick = (event) => {
    const { digit, pick } = event.target.closest("[data-digit], [data-pick]")?.dataset ?? {};
    if (!(digit || pick) || event.ctrlKey || event.metaKey) return; // let those open a new tab
    event.preventDefault();
    setTriggerValue(digit ? "digit" : "pick", digit ?? pick);
  };
}
