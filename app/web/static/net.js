// Talks to Treeferee, and keeps `live` in step with it.

import { t } from "./words.js";

const SILENCE_MS = 10000;

export const live = { state: null, match: undefined, connected: false };
export const changes = new EventTarget();

async function send(path, options) {
  // A browser that has forgotten our certificate asks about it again only on a reload.
  const unreachable = () => Promise.reject(new Error(t("Treeferee cannot be reached. Check the Wi-Fi, or reload the page")));
  const response = await fetch(`/api${path}`, options).catch(unreachable);
  const answer = await response.json().catch(() => (response.ok ? unreachable() : { error: t("Treeferee had a problem") }));
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

export const get = (path) => send(path);
export const upload = (path, body, signal) => send(path, { method: "POST", headers: { "X-Treeferee": "page" }, body, signal });

/** Gives up after a time. AbortSignal.timeout would do, but needs Safari 16. */
export function uploadWithin(ms, path, body) {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), ms);
  return upload(path, body, patience.signal).finally(() => clearTimeout(timer));
}

export const post = (path, body = {}) => upload(path, JSON.stringify(body));

// A browser allows six connections to one address, so its tabs share one stream of events.
// The tab that asked for it last holds it, and passes on what it hears.
const tabs = new BroadcastChannel("events");
let source = null;
let heldSince = 0;
let heardAt = 0;

function note(part, value) {
  if (JSON.stringify(live[part]) === JSON.stringify(value)) return;
  live[part] = value;
  changes.dispatchEvent(new Event(part));
}

function hear(part, value) {
  if (part !== "connected") {
    heardAt = Date.now();
    note("connected", true);
  }
  note(part, value);
}

function passOn(part, value) {
  tabs.postMessage({ part, value });
  hear(part, value);
}

function disconnect() {
  source?.close();
  source = null;
}

export function connect() {
  disconnect();
  heardAt = Date.now();
  heldSince = heardAt + Math.random();
  tabs.postMessage({ heldSince });
  source = new EventSource("/api/events");
  source.onerror = () => passOn("connected", false);
  for (const part of ["state", "match"]) source.addEventListener(part, (event) => passOn(part, JSON.parse(event.data)));
}

function letGo() {
  if (source) tabs.postMessage({ free: true });
  disconnect();
}

tabs.onmessage = ({ data }) => {
  if (data.part) hear(data.part, data.value);
  else if (data.heldSince > heldSince) disconnect();
  else if (data.free && !document.hidden) connect();
};
addEventListener("pagehide", letGo);
// A phone that has slept may think that its connection is still open.
document.addEventListener("visibilitychange", () => (document.hidden ? letGo() : connect()));
setInterval(() => !document.hidden && Date.now() - heardAt > SILENCE_MS && connect(), 2000);
