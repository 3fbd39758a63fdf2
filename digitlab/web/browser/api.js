// Talking to the server. pad.py joins this file and the pad's other scripts into one module.

// Pages sit one level below the app's root, so relative addresses also work under a proxy's sub-path.
const apiUrl = (path) => new URL(`api/${path}`, location.href);

async function call(path, body) {
  const isFile = body instanceof Blob;
  const request = body && {
    method: "POST",
    body: isFile ? body : JSON.stringify(body),
    headers: { "content-type": isFile ? "application/octet-stream" : "application/json" },
  };
  const response = await fetch(apiUrl(path), request).catch(() => null);
  const reply = await response?.json().catch(() => null);
  if (!response?.ok || !reply) throw new Error(reply?.error ?? "DigitLab cannot be reached");
  return reply;
}

// Keeps one question in flight. While it waits, the newest drawing replaces any older one.
class Live {
  constructor(currentDrawing, onReading, onError) {
    Object.assign(this, { currentDrawing, onReading, onError, seq: 0, retryMs: 250 });
    this.connect();
  }

  connect() {
    const url = apiUrl("live");
    url.protocol = url.protocol.replace("http", "ws");
    this.socket = new WebSocket(url);
    this.socket.onopen = () => {
      this.retryMs = 250;
      this.ask();
    };
    this.socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    this.socket.onclose = () => {
      if (this.asked?.overSocket) this.abandon();
      this.retry = setTimeout(() => this.connect(), this.retryMs);
      this.retryMs = Math.min(2 * this.retryMs, 3000);
    };
  }

  ask() {
    const { version, penDown, message } = this.currentDrawing();
    const overSocket = this.socket.readyState === WebSocket.OPEN;
    if (this.asked || version === this.answered || (penDown && !overSocket)) return;
    const seq = ++this.seq;
    this.asked = { seq, version, overSocket };
    if (overSocket) {
      this.socket.send(JSON.stringify({ seq, board: true, ...message }));
      // A phone that changed networks can hold a dead socket for minutes.
      this.watchdog = setTimeout(() => this.replaceSocket(), 5000);
    } else {
      call("predict?board", message).then(
        (reading) => this.receive({ ...reading, seq }),
        (error) => this.receive({ error: error.message, seq }, true),
      );
    }
  }

  receive({ seq, ...reading }, worthRetrying = false) {
    if (!this.asked || (seq !== null && seq !== this.asked.seq)) return;
    const { version } = this.asked;
    clearTimeout(this.watchdog);
    this.asked = null;
    if (reading.error) this.onError(reading.error);
    else this.onReading(reading, version);
    if (worthRetrying) return; // the socket's next attempt asks again
    this.answered = version;
    this.ask();
  }

  abandon() {
    clearTimeout(this.watchdog);
    this.asked = null;
    this.ask();
  }

  replaceSocket() {
    this.close();
    this.connect();
    this.abandon();
  }

  close() {
    clearTimeout(this.retry);
    clearTimeout(this.watchdog);
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }
}
