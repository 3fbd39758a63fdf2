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

// New tiles replace the button that had the focus, and an editor that closes takes the focus with it.
function replaceTiles(gallery, html, editor) {
  const tiles = () => [...gallery.querySelectorAll("figure")];
  const focused = document.activeElement;
  const isEditing = editor && (focused === document.body || focused.closest(`.st-key-${editor}`));
  const place = tiles().findIndex((tile) =>
    isEditing ? tile.matches(".dl-marked") : tile.contains(focused),
  );
  gallery.innerHTML = html;
  if (isEditing && gallery.querySelector(".dl-marked")) return; // it is still open
  tiles()[place]?.querySelector("button")?.focus({ preventScroll: true });
}

export default function ({ parentElement, data, setTriggerValue }) {
  const gallery = parentElement.querySelector(".dl-gallery");
  const isFirst = gallery.shown === undefined;
  if (gallery.shown !== data.html) {
    gallery.shown = data.html;
    replaceTiles(gallery, data.html, data.editor);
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
