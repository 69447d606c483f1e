// Calls to the server, and the line that keeps a room's screen fresh: a socket, or else polling.
// Televisions load this file, so it keeps to what Chromium 68 has.
const POLL = 1500;
const PING = 15000;
const PATIENCE = 8000;

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
// The first answer can come before the page has a body.
const showOffline = (offline) => document.body && document.body.classList.toggle("offline", offline);

// Only a group's pages show times. Finding the zone is slow enough to keep it from the first screen.
const zoneFor = (path) => /^pages.(groups|practice)/.test(path) && { "Time-Zone": Intl.DateTimeFormat().resolvedOptions().timeZone };

export class Refused extends Error {
  constructor(status, { error, late, reason }) {
    super(error);
    Object.assign(this, { status, late, reason });
  }
}

export const isFinal = (error) => error.status < 500 && error.status !== 429;

// Speaks to the server as one caller. The `scheme` is "tma", "guest" or "screen", or none before signing in.
export class Client {
  constructor(scheme, secret = "") {
    this.headers = scheme ? { Authorization: `${scheme} ${secret}` } : {};
    this.hello = scheme === "screen" ? { screen: secret } : { auth: `${scheme} ${secret}` };
  }

  async call(path, method = "GET", body = undefined) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), PATIENCE);
    try {
      const response = await fetch(`/api/${path}`, {
        method,
        body: JSON.stringify(body),
        headers: { ...this.headers, ...zoneFor(path), "Content-Type": "application/json" },
        signal: abort.signal,
      });
      const answer = await response.json();
      showOffline(false);
      if (!response.ok) throw new Refused(response.status, answer);
      return answer;
    } catch (error) {
      if (!(error instanceof Refused)) showOffline(true);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  // For a call that is safe to repeat: tries until the server has had its say.
  async insist(path, method, body, meanwhile) {
    for (let tries = 0; ; tries++) {
      try {
        return await this.call(path, method, body);
      } catch (error) {
        if (isFinal(error)) throw error;
        if (meanwhile && error instanceof Refused) meanwhile(error.message);
        await pause(Math.min(300 * 2 ** tries, 2000));
      }
    }
  }
}

export class Line {
  constructor(client, room, version, onMessage, onRefused) {
    Object.assign(this, { client, room, version, onMessage, onRefused, failures: 0, polls: 0 });
    this.connect();
  }

  connect() {
    this.hangUp();
    const socket = (this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws`));
    const expectAnswer = (ms) => (this.timer = setTimeout(() => this.lost(), ms));
    socket.onopen = () => socket.send(JSON.stringify({ ...this.client.hello, room: this.room, version: this.version }));
    socket.onclose = () => this.lost();
    socket.onmessage = ({ data }) => {
      this.failures = 0;
      showOffline(false);
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        socket.send("ping");
        expectAnswer(PATIENCE);
      }, PING);
      this.take(JSON.parse(data));
    };
    expectAnswer(PATIENCE);
    this.polling = setTimeout(() => this.poll(), POLL);
  }

  // A socket's messages build on each other, so a poll's answer counts only while no socket is open.
  get needsPolling() {
    return !this.closed && this.socket.readyState !== WebSocket.OPEN;
  }

  // A change that only this player may know of leaves the version as it is, so an action asks for `all`.
  async poll(all = false) {
    clearTimeout(this.polling);
    if (!this.needsPolling) return;
    const ticket = ++this.polls;
    try {
      const message = await this.client.call(`rooms/${this.room}/screen?version=${all ? "" : this.version}`);
      if (this.needsPolling && ticket === this.polls) this.take(message);
    } catch (error) {
      if (isFinal(error) && !this.closed) return this.onRefused(error);
    }
    clearTimeout(this.polling);
    this.polling = setTimeout(() => this.poll(), POLL);
  }

  take(message) {
    this.version = message.version;
    this.onMessage(message);
  }

  lost() {
    this.hangUp();
    this.poll();
    this.timer = setTimeout(() => this.connect(), Math.min(500 * 2 ** this.failures++, 20000) * (0.5 + Math.random()));
  }

  hangUp() {
    clearTimeout(this.timer);
    clearTimeout(this.polling);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  close() {
    this.closed = true;
    this.hangUp();
  }
}
