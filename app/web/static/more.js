// Sound, the PIN, recording and the power.

import { button, card, checkbox, choice, complain, confirming, field, h, heading, link, row, screen, sentence, soft, text } from "./dom.js";
import { connect, live, post } from "./net.js";
import { becomeVoice, canSpeak, isVoice } from "./voice.js";

const MODES = [["everything", "Everything"], ["penalties", "Penalties only"], ["mute", "Nothing"]];

function sound({ voice, mode, problem }) {
  let who = voice === "table" ? "The table's speaker is the voice." : "Another device is the voice.";
  if (isVoice()) who = "This device is the voice. Keep its screen on, and its ringer too.";
  if (!voice) who = `Nothing can be heard. ${sentence(problem)}`;
  return card(
    text(who),
    row(
      canSpeak && !isVoice() && button("Speak here", becomeVoice),
      voice !== "table" && button("Use the table's speaker", () => post("/voice")),
      voice && button("Test the sound", () => post("/sound-test")),
    ),
    choice("What is said", MODES, mode, (one) => post("/speech", { mode: one }).catch(complain)),
  );
}

function pin({ pin: isSet, may_change: mayChange }) {
  const input = h("input", { type: "password", inputmode: "numeric", maxlength: 8, autocomplete: "off" });
  const send = (path, value) => async () => {
    await post(path, { pin: value ?? input.value });
    connect(); // so that the new cookie is sent
  };
  if (!mayChange) return card(field("PIN", input), button("Unlock this phone", send("/unlock"), ".primary"));
  if (isSet) return card(text("Phones without the PIN can only watch."), button("Remove the PIN", send("/pin", "")));
  return card(field("With a PIN, other phones can only watch", input), button("Set the PIN", send("/pin")));
}

export function moreScreen() {
  const { state } = live;
  const settings = [
    heading("Sound"),
    sound(state.speech),
    heading("Recording"),
    card(
      checkbox("Record games as video", state.recording, (on) => post("/record-games", { on }).catch(complain)),
      soft("A recorded game can be saved as a test. It shows your home and the publisher's art, and stays on Treeferee."),
    ),
  ];
  return screen(
    "More",
    row(link("Camera", "#/camera"), link("Decks", "#/decks"), link("Past games", "#/history"), link("Scoreboard", "#/board"), link("New game", "#/new"), link("Score a photo", "#/photo")),
    state.may_change && settings,
    heading("PIN"),
    pin(state),
    state.can_power_off && confirming("Shut down", "Wait for the green light to stop before you pull the plug.", () => post("/power-off")),
    soft("Treeferee is free software under the AGPL-3.0. Whoever set it up has its source, and can give it to you."),
  );
}
