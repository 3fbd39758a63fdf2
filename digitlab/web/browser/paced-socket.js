// A WebSocket to a route that answers each question in turn. It reconnects, and says when to ask.
//
// On a fast link one question is in flight, and the newest goes when its answer comes. A slow link would
// stand idle for most of that time, so there several are in flight: as many as fit into its round trip.

import { apiUrl } from "./api.js";

const SPACING_MS = 45; // between questions that are in flight together
const MAX_IN_FLIGHT = 8;
const ROUND_TRIPS_KEPT = 200; // the shortest of these is the link's, without any wait at the server
const DEAD_SOCKET_MS = 5000; // a phone that changed networks can hold a dead socket for minutes
const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;

export class PacedSocket {
  inFlight = []; // oldest first
  retryMs = FIRST_RETRY_MS;

  // The listener has these methods:
  //   onOpen()                  there is a new connection
  //   onReply(reply, question)  parsed JSON or an ArrayBuffer. A reply marked `late` is extra, and has no question
  //   onRoom()                  `hasRoom` may have become true
  //   onClose()                 the questions in flight are lost
  constructor(path, listener, signal) {
    Object.assign(this, { path, listener });
    signal.addEventListener("abort", () => this.disconnect());
    this.connect();
  }

  get isOpen() {
    return this.socket.readyState === WebSocket.OPEN;
  }

  // A final question, such as the one at pen-up, does not wait for the others.
  hasRoom(isFinal) {
    const { inFlight, roundTrips } = this;
    if (!this.isOpen) return false;
    if (!inFlight.length) return true;
    const fitting = roundTrips.length ? Math.ceil(Math.min(...roundTrips) / SPACING_MS) : 1;
    const places = Math.min(fitting, MAX_IN_FLIGHT);
    if (isFinal) return inFlight.length <= places;
    if (inFlight.length >= places) return false;
    const wait = inFlight[inFlight.length - 1].sentAt + SPACING_MS - performance.now();
    clearTimeout(this.spacingTimer);
    if (wait > 0) this.spacingTimer = setTimeout(() => this.listener.onRoom(), wait);
    return wait <= 0;
  }

  // `question` is anything that the listener wants back with the reply.
  send(message, question) {
    this.socket.send(JSON.stringify(message));
    this.inFlight.push({ question, sentAt: performance.now() });
    if (this.inFlight.length === 1) this.resetWatchdog();
  }

  receive(data) {
    const reply = typeof data === "string" ? JSON.parse(data) : data;
    if (reply.late) {
      this.listener.onReply(reply);
      return;
    }
    const { question, sentAt } = this.inFlight.shift();
    this.roundTrips = [...this.roundTrips, performance.now() - sentAt].slice(-ROUND_TRIPS_KEPT);
    this.resetWatchdog();
    this.listener.onReply(reply, question);
    this.listener.onRoom();
  }

  resetWatchdog() {
    clearTimeout(this.watchdog);
    if (this.inFlight.length) this.watchdog = setTimeout(() => this.reconnect(), DEAD_SOCKET_MS);
  }

  connect() {
    const url = apiUrl(this.path);
    url.protocol = url.protocol.replace("http", "ws");
    this.roundTrips = [];
    this.socket = new WebSocket(url);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => {
      this.retryMs = FIRST_RETRY_MS;
      this.listener.onOpen();
    };
    this.socket.onmessage = (event) => this.receive(event.data);
    this.socket.onclose = () => this.reconnect();
  }

  disconnect() {
    for (const timer of [this.retryTimer, this.spacingTimer, this.watchdog]) clearTimeout(timer);
    Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null });
    this.socket.close();
    this.inFlight = [];
  }

  reconnect() {
    this.disconnect();
    this.retryTimer = setTimeout(() => this.connect(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    this.listener.onClose();
  }
}
