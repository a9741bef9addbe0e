// Sound, the PIN, recording and the power.

import { button, card, checkbox, choice, complain, confirming, field, h, heading, link, row, screen, sentence, sheet, show, soft, stack, text } from "./dom.js";
import { changes, connect, get, live, post } from "./net.js";
import { becomeVoice, canSpeak, isVoice } from "./voice.js";

const MODES = [["everything", "Everything"], ["penalties", "Penalties only"], ["mute", "Nothing"]];

/**
 * A part of the screen that is drawn again only when what `select` takes from the state changes.
 * `build` is given that, and a way to post a setting after which the part shows what is really so.
 */
function following(select, build) {
  const part = stack();
  let shown;
  const draw = () => {
    shown = JSON.stringify(select(live.state));
    show(part, build(select(live.state), set));
  };
  const set = (path, body) =>
    post(path, body).catch((error) => {
      draw();
      complain(error);
    });
  const follow = () => {
    if (!part.isConnected) changes.removeEventListener("state", follow);
    else if (JSON.stringify(select(live.state)) !== shown) draw();
  };
  changes.addEventListener("state", follow);
  draw();
  return part;
}

function sound({ voice, mode, problem }, set) {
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
    choice("What is said", MODES, mode, (one) => set("/speech", { mode: one })),
  );
}

const recording = (on, set) =>
  card(
    checkbox("Record games as video", on, (now) => set("/record-games", { on: now })),
    soft("A recorded game can be saved as a test. It shows your home and the publisher's art, and stays on Treeferee."),
  );

function pin(isSet) {
  const input = h("input", { type: "password", inputmode: "numeric", maxlength: 8, autocomplete: "off" });
  const send = (path, value) => async () => {
    await post(path, { pin: value ?? input.value });
    connect(); // so that the new cookie is sent
  };
  if (!live.state.may_change) return card(field("PIN", input), button("Unlock this phone", send("/unlock"), ".primary.anyone"));
  if (isSet) return card(text("Phones without the PIN can only watch."), button("Remove the PIN", send("/pin", "")));
  return card(field("With a PIN, other phones can only watch", input), button("Set the PIN", send("/pin")));
}

async function invite() {
  const { address } = await get("/address");
  sheet("Open on another phone", h("img.small-card", { src: "/api/address.svg", alt: "A QR code of the address" }), text(address), soft("Whoever has this address, and is on your network, can see the table."));
}

export function moreScreen() {
  const { state } = live;
  const settings = [
    heading("Sound"),
    following(({ speech: { voice, mode, problem } }) => ({ voice, mode, problem }), sound),
    heading("Recording"),
    following((now) => now.recording, recording),
  ];
  return screen(
    "More",
    row(link("Camera", "#/camera"), link("Decks", "#/decks"), link("Past games", "#/history"), link("Scoreboard", "#/board"), link("New game", "#/new"), link("Score a photo", "#/photo")),
    state.may_change && settings,
    row(link("Recordings", "#/files/recordings"), link("Saved tests", "#/files/tests")),
    heading("Phones"),
    button("Open on another phone", invite, ".anyone"),
    following((now) => now.pin, pin),
    state.can_power_off && confirming("Shut down", "Wait for the green light to stop before you pull the plug.", () => post("/power-off")),
    soft("Treeferee is free software under the AGPL-3.0. Whoever set it up has its source, and can give it to you."),
  );
}
