// Lets this device be the voice. Treeferee decides what is said; this only says it.

import { changes, live, post } from "./net.js";
import { language, t } from "./words.js";

// The name outlasts a reload. crypto.randomUUID is missing at a plain http address.
const page = (sessionStorage.page ??= crypto.getRandomValues(new Uint32Array(2)).join("-"));
let saying = null;
let hasSpokenInTap = false;
let sound = null;
const CHIME = { hertz: 880, seconds: 0.14 };

export const canSpeak = "speechSynthesis" in window;
export const isVoice = () => live.state?.speech.voice === page;
const beat = (more) => post("/heartbeat", { page, ...more }).catch(() => {});

function chime(onend) {
  if (sound) {
    const [tone, level] = [new OscillatorNode(sound, { frequency: CHIME.hertz }), new GainNode(sound)];
    level.gain.setValueAtTime(0.3, sound.currentTime).exponentialRampToValueAtTime(0.01, sound.currentTime + CHIME.seconds);
    tone.connect(level).connect(sound.destination);
    tone.start();
    tone.stop(sound.currentTime + CHIME.seconds);
  }
  setTimeout(onend, 1000 * CHIME.seconds);
}

function speak(words, onend) {
  const utterance = Object.assign(new SpeechSynthesisUtterance(words), { lang: language.code, rate: 1.1, onend, onerror: onend });
  speechSynthesis.speak(utterance);
  return utterance;
}

/** Call this from a tap: a phone stays silent until it has spoken once inside one. */
function wake(words) {
  speak(words);
  sound ??= new AudioContext();
  sound.resume();
  hasSpokenInTap = true;
  navigator.wakeLock?.request("screen").catch(() => {});
  changes.dispatchEvent(new Event("voice"));
}

export function becomeVoice() {
  wake(t("I will be the voice."));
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
  const onend = () => {
    now.done = true;
    beat({ spoken: now.number });
  };
  now.utterance = next.text ? speak(next.text, onend) : chime(onend);
});

beat();
setInterval(() => document.hidden || beat(), 3000);
