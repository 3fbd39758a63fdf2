// Shows tiles that the server has made and escaped, and acts on clicks.

export default function ({ parentElement, data, setTriggerValue }) {
  const gallery = parentElement.querySelector(".dl-gallery");
  if (gallery.shown !== data) gallery.innerHTML = gallery.shown = data;
  gallery.onclick = (event) => {
    const tile = event.target.closest("[data-digit], [data-pick]");
    if (!tile || event.ctrlKey || event.metaKey) return; // let those open a new tab
    event.preventDefault();
    if (tile.dataset.pick) return setTriggerValue("pick", tile.dataset.pick);
    // Follow the link without a reload, and as one step of history so that Back returns here.
    history.pushState({}, "", tile.href);
    dispatchEvent(new PopStateEvent("popstate"));
  };
}
