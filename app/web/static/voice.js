// Lets this device be the voice. Treeferee decides what is said; this only says it.

import { changes, live, post } from "./net.js";

// crypto.randomUUID is missing at a plain http address.
const page = crypto.getRandomValues(new Uint32Array(2)).join("-");
let saying = null;

export const canSpeak = "speechSynthesis" in window;
export const isVoice = () => live.state?.speech.voice === page;
const beat = (more) => post("/heartbeat", { page, ...more }).catch(() => {});

function speak(words, onend) {
  const utterance = Object.assign(new SpeechSynthesisUtterance(words), { lang: "en", onend, onerror: onend });
  speechSynthesis.speak(utterance);
  return utterance;
}

/** Call this from a tap: a phone stays silent until it has spoken once inside one. */
export function becomeVoice() {
  speak("I will be the voice.");
  navigator.wakeLock?.request("screen").catch(() => {});
  return post("/voice", { page });
}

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

setInterval(() => document.hidden || beat(), 3000);
