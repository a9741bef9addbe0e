// Sound, the PIN, recording and the power.

import { canStayAwake } from "./awake.js";
import { backups } from "./backups.js";
import { aboutTheWarning } from "./camera.js";
import { button, card, checkbox, choice, complain, confirming, field, h, heading, link, row, screen, sentence, sheet, show, soft, stack, text } from "./dom.js";
import { changes, connect, get, live, post } from "./net.js";
import { becomeVoice, canSpeak, isVoice } from "./voice.js";
import { language, t } from "./words.js";

const MODES = [["table", t("What matters")], ["learning", t("Teach us the rules")], ["everything", t("Describe everything")], ["penalties", t("Penalties only")], ["mute", t("Nothing")]];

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
  let who = voice === "table" ? t("The table's speaker is the voice.") : t("Another device is the voice.");
  if (isVoice()) who = t("This device is the voice. Leave this page open, and the ringer on.");
  if (!voice) who = `${t("Nothing can be heard.")} ${sentence(problem)}`;
  return card(
    text(who),
    isVoice() && !canStayAwake && soft(t("This browser cannot keep the screen on, so switch off the phone's automatic lock.")),
    row(
      canSpeak && !isVoice() && button(t("Speak here"), becomeVoice),
      voice !== "table" && button(t("Use the table's speaker"), () => post("/voice")),
      voice && button(t("Test the sound"), () => post("/sound-test")),
    ),
    choice(t("What is said"), MODES, mode, (one) => set("/speech", { mode: one })),
  );
}

const recording = (on, set) =>
  card(
    checkbox(t("Record games as video"), on, (now) => set("/record-games", { on: now })),
    soft(t("A recorded game can be saved as a test. It shows your home and the publisher's art, and stays on Treeferee.")),
  );

// The screen from which someone came to enter the PIN, and to which they then go back.
let cameFrom = "";
addEventListener("hashchange", ({ oldURL }) => (cameFrom = new URL(oldURL).hash));

async function sendPin(path, digits) {
  await post(path, { pin: digits });
  connect(); // so that the new cookie is sent
}

async function unlock(digits) {
  await sendPin("/unlock", digits);
  if (!["", "#/"].includes(cameFrom)) location.hash = cameFrom;
}

/** A real form, so that Enter, or Go on a phone's keyboard, presses its button. */
function pinForm(label, buttonLabel, action, kind) {
  const input = h("input", { type: "password", inputmode: "numeric", enterkeyhint: "go", maxlength: 8, autocomplete: "off" });
  const send = () => {
    if (!input.value) throw new Error(t("a PIN is 4 to 8 digits"));
    return action(input.value);
  };
  const submit = Object.assign(button(buttonLabel, send, kind), { type: "submit" });
  return h("form.card.stack", { onsubmit: (event) => event.preventDefault() }, field(label, input), submit);
}

function pin(isSet) {
  if (!live.state.may_change) return pinForm(t("PIN"), t("Unlock this phone"), unlock, ".primary.anyone");
  if (isSet) return card(text(t("Phones without the PIN can only watch.")), button(t("Remove the PIN"), () => sendPin("/pin", "")));
  return pinForm(t("With a PIN, other phones can only watch"), t("Set the PIN"), (digits) => sendPin("/pin", digits));
}

async function invite() {
  const { address } = await get("/address");
  sheet(t("Open on another phone"), h("img.small-card", { src: "/api/address.svg", alt: t("A QR code of the address") }), text(address), soft(t("Whoever has this address, and is on your network, can see the table.")), aboutTheWarning());
}

export function languageChoice() {
  const name = (code) => {
    const words = new Intl.DisplayNames([code], { type: "language" }).of(code);
    return h("span", { lang: code }, words[0].toUpperCase() + words.slice(1));
  };
  return choice(t("Language"), language.offered.map((code) => [code, name(code)]), language.code, (code) => post("/language", { code }).catch(complain));
}

export function moreScreen() {
  const { state } = live;
  const settings = [
    languageChoice(),
    heading(t("Sound")),
    following(({ speech: { voice, mode, problem } }) => ({ voice, mode, problem }), sound),
    heading(t("Recording")),
    following((now) => now.recording, recording),
    heading(t("Backup")),
    backups(),
  ];
  return screen(
    t("More"),
    row(link(t("Camera"), "#/camera"), link(t("Decks"), "#/decks"), link(t("Past games"), "#/history"), link(t("The record"), "#/record"), link(t("Scoreboard"), "#/board"), link(t("New game"), "#/new"), link(t("Score a photo"), "#/photo")),
    state.may_change && settings,
    row(link(t("Recordings"), "#/files/recordings"), link(t("Saved tests"), "#/files/tests"), link(t("Reports"), "#/files/reports")),
    heading(t("Phones")),
    button(t("Open on another phone"), invite, ".anyone"),
    following((now) => now.pin, pin),
    state.can_power_off && confirming(t("Shut down"), t("Wait for the green light to stop before you pull the plug."), () => post("/power-off")),
    soft(t("Treeferee is free software under the AGPL-3.0. Whoever set it up has its source, and can give it to you.")),
  );
}
