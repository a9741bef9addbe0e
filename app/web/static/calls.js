// Calls and questions: the list, and one call with its pictures.

import { button, clock, closeSheets, h, heading, row, sheet, text, zoomable } from "./dom.js";
import { addCall, changeCall, edit, typeHand } from "./editing.js";
import { live, post } from "./net.js";

const TAGS = { penalty: "Penalty", foul: "Foul" };
const RECENT = 3; // an older question stays open in the list, but is no longer pressed on anyone
const SHOWN = 6;

export const tagged = (call) => [TAGS[call.type] && h("span.tag", {}, TAGS[call.type]), `${call.text} `];
export const callWords = (item) => item.calls.map(tagged);

export const pictures = (game, position) =>
  ["Before", "After"].map((when) => zoomable(`/api/games/${game}/pictures/${position}/${when.toLowerCase()}`, when));

export function fixtureButton(label, game, position) {
  return button(label, async () => sheet("Saved as a test", text((await post(`/games/${game}/fixture`, { position })).text)));
}

function questionCard(match, item, question, more) {
  const follow = {
    add: (change) => addCall({ before: change.before }),
    change: (change) => changeCall(match.items.find((one) => one.position === change.position)),
    "new-game": () => (location.hash = "#/new"),
    "type-hand": (change) => typeHand(change.player),
  };
  const choose = ({ edit: change }) => async () => {
    if (change && !follow[change.do]) await edit(change);
    await post(`/games/${match.number}/answer`, { position: item.position, topic: question.topic });
    closeSheets();
    follow[change?.do]?.(change);
  };
  const answers = question.answers.map((answer) => button([answer.label, !answer.edit && h("small", {}, "as called")], choose(answer)));
  return h(".card.stack.ask", {}, h("p.big", {}, question.text), h(".row.tight", {}, answers), more);
}

export function openQuestion(match) {
  const item = match.items.slice(-RECENT).findLast((one) => one.questions.some((question) => question.open));
  const question = item?.questions.find((one) => one.open);
  return question && questionCard(match, item, question, button("See the pictures", () => openCall(match, item)));
}

function openCall(match, item) {
  const withdraw = async () => {
    await edit({ do: "withdraw", position: item.position });
    closeSheets();
  };
  sheet(
    `The call at ${clock(item.t)}`,
    h("p.big", {}, callWords(item)),
    item.questions.map((question) => questionCard(match, item, question)),
    pictures(match.number, item.position),
    item.details && button("Change this call", () => changeCall(item), ".primary"),
    row(item.calls.length > 0 && button("It did not happen", withdraw), button("Add a call before it", () => addCall({ before: item.position }))),
    live.state.recording && fixtureButton("Save it as a test", match.number, item.position),
  );
}

function callRow(match, item) {
  const fault = item.calls.some((call) => TAGS[call.type]);
  const words = [
    item.questions.some((question) => question.open) && h("span.tag.mild", {}, "Unsure"),
    item.changed && h("span.tag.mild", {}, "Corrected"),
    item.calls.length ? callWords(item) : item.questions[0]?.text ?? "No call.",
  ];
  return h(`button.call${fault ? ".fault" : ""}`, { onclick: () => openCall(match, item) }, h("small", {}, clock(item.t)), h("span", {}, words));
}

let earlierOpen = false;

export function callList(match) {
  const rows = match.items.filter((item) => item.calls[0]?.type !== "scoring").map((item) => callRow(match, item)).reverse();
  const earlier = h("details", { open: earlierOpen, ontoggle: () => (earlierOpen = earlier.open) }, h("summary", {}, "Earlier calls"), h(".list", {}, rows.slice(SHOWN)));
  return rows.length > 0 && [heading("Calls"), h(".list", {}, rows.slice(0, SHOWN)), rows.length > SHOWN && earlier];
}
