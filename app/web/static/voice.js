// Lets this device be the voice. Treeferee decides what is said; this only says it.

import { stayAwake } from "./awake.js";
import { changes, live, post } from "./net.js";
import { language, t } from "./words.js";

// The name outlasts a reload.
const page = (sessionStorage.page ??= crypto.randomUUID());
let saying = null;
let silence = Promise.resolve(); // settles once the sentence that was last cut short has ended
let hasSpokenInTap = false;
let wasChosen = false;
let sound = null;
const CHIME = { hertz: 880, seconds: 0.14 };
const CANCEL_MS = 300; // the longest wait for a cancelled sentence's end, which a phone may never report
const BEAT_MS = 3000;

export const canSpeak = "speechSynthesis" in window;
export const isVoice = () => live.state?.speech.voice === page;
const isChosen = () => live.state?.speech.chosen === page;
const beat = (more) => post("/heartbeat", { page, needs_tap: !hasSpokenInTap, ...more }).catch(() => {});

function chime(onend) {
  if (sound) {
    sound.resume(); // an iPhone suspends it for a call, or when its screen is locked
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
  // Otherwise an iPhone's silent switch mutes the chime.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  speak(words);
  sound ??= new AudioContext();
  sound.resume();
  hasSpokenInTap = true;
  stayAwake("speaking", true);
  changes.dispatchEvent(new Event("voice"));
}

export function becomeVoice() {
  wake(t("I will be the voice."));
  return post("/voice", { page }).catch((error) => {
    stayAwake("speaking", false);
    throw error;
  });
}

/** After a reload this device is silent until it is tapped anywhere. A speaker stands in meanwhile. */
export const needsTap = () => isChosen() && !hasSpokenInTap;

function wakeAgain() {
  wake("");
  beat();
  follow();
}

/** An iPhone makes a tap a click only on an element that listens for one, or that has a pointer. */
function listenForATap(isWanted) {
  document.documentElement.style.cursor = isWanted ? "pointer" : "";
  for (const part of [window, ...document.body.children]) {
    if (isWanted) part.addEventListener("click", wakeAgain);
    else part.removeEventListener("click", wakeAgain);
  }
}

/** Older iPhones drop a sentence that is begun before the cancelled one has ended. */
function cutShort(sentence) {
  silence = Promise.race([sentence.ended, new Promise((over) => setTimeout(over, CANCEL_MS))]);
  speechSynthesis.cancel();
}

async function sayWhenSilent(sentence) {
  await silence;
  if (saying !== sentence) return;
  sentence.ended = new Promise((end) => {
    // The utterance is held on to, since one that is collected as garbage never reports its end.
    sentence.utterance = sentence.text ? speak(sentence.text, end) : chime(end);
  });
  await sentence.ended;
  sentence.ended = null;
  beat({ spoken: sentence.number });
}

function follow() {
  if (isChosen() !== wasChosen) stayAwake("speaking", isChosen());
  wasChosen = isChosen();
  listenForATap(needsTap());
  const next = isVoice() && hasSpokenInTap ? live.state.speech.say : null;
  if (next?.number === saying?.number) return;
  if (saying?.ended) cutShort(saying);
  saying = next && { ...next };
  if (saying) sayWhenSilent(saying);
}

changes.addEventListener("state", follow);
beat();
setInterval(() => document.hidden || beat(), BEAT_MS);
