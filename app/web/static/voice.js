// Lets this device be the voice. Treeferee decides what is said; this only says it.

import { changes, live, post } from "./net.js";

// The name outlasts a reload. crypto.randomUUID is missing at a plain http address.
const page = (sessionStorage.page ??= crypto.getRandomValues(new Uint32Array(2)).join("-"));
let saying = null;
let hasSpokenInTap = false;

export const canSpeak = "speechSynthesis" in window;
export const isVoice = () => live.state?.speech.voice === page;
const beat = (more) => post("/heartbeat", { page, ...more }).catch(() => {});

function speak(words, onend) {
  const utterance = Object.assign(new SpeechSynthesisUtterance(words), { lang: "en", onend, onerror: onend });
  speechSynthesis.speak(utterance);
  return utterance;
}

/** Call this from a tap: a phone stays silent until it has spoken once inside one. */
function wake(words) {
  speak(words);
  hasSpokenInTap = true;
  navigator.wakeLock?.request("screen").catch(() => {});
  changes.dispatchEvent(new Event("voice"));
}

export function becomeVoice() {
  wake("I will be the voice.");
  return post("/voice", { page });
}

/** After a reload this device is still the voice, but may be silent until it is tapped anywhere. */
export const needsTap = () => isVoice() && !hasSpokenInTap;
addEventListener("click", () => needsTap() && wake(""));

changes.addEventListener("state", () => {
  const next = isVoice() ? live.state.speech.say : null;
  if (next?.number === saying?.number) return;
  if (saying && !saying.done) speechSynthesis.cancel();
  const now = (saying = next && { number: next.number });
  if (!next) return;
  now.utterance = speak(next.text, () => {
    now.done = true;
    beat({ spoken: now.number });
  });
});

beat();
setInterval(() => document.hidden || beat(), 3000);
