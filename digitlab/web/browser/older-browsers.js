// Runs before Streamlit's scripts, as a plain script that old browsers can parse too.
(() => {
  // Streamlit calls this while it loads, and Safari has it only from 18.4.
  const iterator = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
  if (!iterator.toArray) {
    Object.defineProperty(iterator, "toArray", {
      configurable: true,
      writable: true,
      value() {
        return Array.from(this);
      },
    });
  }

  // Its copy buttons use the clipboard, which browsers offer only over HTTPS.
  if (!navigator.clipboard) {
    const writeText = async (text) => {
      const supply = (event) => {
        event.clipboardData.setData("text/plain", text);
        event.preventDefault();
        event.stopImmediatePropagation();
      };
      // Safari fires no copy event unless something is selected. Nothing takes the focus, so dialogs allow it.
      const selection = getSelection();
      selection.selectAllChildren(document.body);
      addEventListener("copy", supply, true);
      const copied = document.execCommand("copy");
      removeEventListener("copy", supply, true);
      selection.removeAllRanges();
      if (!copied) throw new Error("The browser refused to copy.");
    };
    Object.defineProperty(navigator, "clipboard", { configurable: true, value: { writeText } });
  }

  // It also needs the regular expressions' v flag, from Safari 17, which nothing can supply.
  if (!("unicodeSets" in RegExp.prototype)) {
    document.addEventListener("DOMContentLoaded", () => {
      document.body.innerHTML =
        '<p role="alert" style="font: 1.2rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 3rem auto; ' +
        'padding: 0 1.5rem">This browser is too old for the full lab, which needs iOS 17, Chrome 112 or ' +
        'Firefox 116, but you can still <a href="pad">try the models</a> or <a href="join">draw for the class</a>.</p>';
    });
  }
})();
