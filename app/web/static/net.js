// Talks to Treeferee, and keeps `live` in step with it.

const SILENCE_MS = 10000;

export const live = { state: null, match: undefined, connected: false };
export const changes = new EventTarget();

async function send(path, options) {
  const response = await fetch(`/api${path}`, options).catch(() => {
    throw new Error("Treeferee cannot be reached. Check the Wi-Fi");
  });
  const answer = await response.json().catch(() => ({ error: "Treeferee had a problem" }));
  if (!response.ok) throw Object.assign(new Error(answer.error), answer);
  return answer;
}

export const get = (path) => send(path);
export const upload = (path, body) => send(path, { method: "POST", headers: { "X-Treeferee": "page" }, body });
export const post = (path, body = {}) => upload(path, JSON.stringify(body));

let source = null;
let heardAt = 0;

function note(part, value) {
  if (JSON.stringify(live[part]) === JSON.stringify(value)) return;
  live[part] = value;
  changes.dispatchEvent(new Event(part));
}

export function connect() {
  source?.close();
  source = new EventSource("/api/events");
  heardAt = Date.now();
  source.onerror = () => note("connected", false);
  for (const part of ["state", "match"]) {
    source.addEventListener(part, (event) => {
      heardAt = Date.now();
      note("connected", true);
      note(part, JSON.parse(event.data));
    });
  }
}

// A phone that has slept may think that its connection is still open.
document.addEventListener("visibilitychange", () => document.hidden || connect());
setInterval(() => Date.now() - heardAt > SILENCE_MS && connect(), 2000);
