// Downloading the network, and for the presenter saving it to the board.

const REVOKE_MS = 60_000;

export class Keeping {
  constructor(root, connection) {
    this.status = root.querySelector('[role="status"]');
    this.buttons = root.querySelectorAll("button");
    for (const button of this.buttons) {
      button.onclick = ({ detail: clicks }) => {
        if (this.isBusy || clicks > 1) return;
        try {
          connection.command(button.name, { name: root.querySelector("input").value });
          this.report("One moment…", true);
        } catch (error) {
          this.receive({ error: error.message });
        }
      };
    }
  }

  receive({ file, saved, error, wait }) {
    if (file) download(file);
    if (file) this.report(`Any DigitLab can import ${file.name}.`);
    else if (saved) this.report(`“${saved}” is on the board now.`);
    else this.report(`That did not work: ${wait ? "there was no place for you yet" : error}.`);
    this.status.scrollIntoView({ block: "nearest" });
  }

  onDisconnection() {
    if (this.isBusy) this.report("The connection was lost before the answer came.");
  }

  report(text, isBusy = false) {
    this.status.textContent = text;
    this.isBusy = isBusy;
  }
}

function download({ name, base64 }) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), REVOKE_MS);
}
