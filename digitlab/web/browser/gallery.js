// Shows tiles that the server has made and escaped, and acts on clicks.

const HEADING_AND_A_ROW = 130; // pixels

// The result of a click should appear in view. Of several galleries, the one nearest the middle comes.
function reveal() {
  const fromMiddle = (gallery) => Math.abs(gallery.getBoundingClientRect().top - innerHeight / 2);
  const [nearest] = [...document.querySelectorAll("[data-reveal]")].sort(
    (a, b) => fromMiddle(a) - fromMiddle(b),
  );
  const { top } = nearest.getBoundingClientRect();
  if (top < 0 || top > innerHeight - HEADING_AND_A_ROW)
    nearest.firstElementChild.scrollIntoView({ block: "center" });
}

export default function ({ parentElement, data, setTriggerValue }) {
  const gallery = parentElement.querySelector(".dl-gallery");
  const isFirst = gallery.shown === undefined;
  if (gallery.shown !== data.html) {
    gallery.shown = data.html;
    gallery.innerHTML = data.html;
  }
  if (data.reveal && data.reveal !== gallery.dataset.reveal) {
    gallery.dataset.reveal = data.reveal;
    if (!isFirst) requestAnimationFrame(reveal);
  }
  gallery.onclick = (event) => {
    const tile = event.target.closest("[data-digit], [data-pick]");
    if (!tile || event.ctrlKey || event.metaKey) return; // let those open a new tab
    event.preventDefault();
    if (tile.dataset.pick) return setTriggerValue("pick", tile.dataset.pick);
    // Follow the link without a reload, and as one step of history so that Back returns here.
    if (location.href !== tile.href) history.pushState({}, "", tile.href);
    dispatchEvent(new PopStateEvent("popstate"));
  };
}
