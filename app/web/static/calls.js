// Calls and questions: the list, and one call with its pictures.

import { button, clock, closeSheets, folding, h, heading, row, sheet, text, zoomable } from "./dom.js";
import { addCall, changeCall } from "./editing.js";
import { currentGame } from "./games.js";
import { live, post } from "./net.js";
import { edit } from "./taps.js";

const TAGS = { penalty: "Penalty", foul: "Foul" };
const SHOWN = 6;

export const tagged = (call) => [TAGS[call.type] && h("span.tag", {}, TAGS[call.type]), `${call.text} `];
export const callWords = (item) => item.calls.map(tagged);
export const latestCall = (match) => match.rows.findLast((item) => item.calls.length && !item.struck);

export const pictures = (game, position) =>
  ["Before", "After"].map((when) => zoomable(`/api/games/${game}/pictures/${position}/${when.toLowerCase()}`, when));

export function fixtureButton(label, game, position) {
  return button(label, async () => sheet("Saved as a test", text((await post(`/games/${game}/fixture`, { position })).text)));
}

const editing = (label, change, more, kind) => button(label, async () => (await edit(change, more)) && closeSheets(), kind);

/** A question that opens a form is answered only when that form is saved. */
function questionCard(match, question, more) {
  const answering = { answer: question.about };
  const forms = {
    add: ({ open, ...known }) => addCall(known, answering),
    change: ({ position }) => changeCall(match.rows.find((item) => item.position === position), answering),
    "new-game": () => (location.hash = "#/new"),
    ...currentGame().opens,
  };
  const offer = ({ label, edit: change, form }) =>
    form ? button(label, () => forms[form.open](form)) : editing([label, !change && h("small", {}, "as called")], change, answering);
  return h(".card.stack.ask", {}, h("p.big", {}, question.text), h(".row.tight", {}, question.answers.map(offer)), more);
}

export function openQuestion(match) {
  const { question } = match;
  const item = question && match.rows.findLast((one) => one.position === question.about.position);
  return question && questionCard(match, question, button(`See the pictures of ${clock(item.t)}`, () => openCall(match, item), ".anyone"));
}

function changes(item) {
  const { position, details } = item;
  const strike = (label) => editing(label, { do: "strike", position });
  const excuse = (label, excused, kind) => editing(label, { do: "excuse", position, excused }, {}, kind);
  const change = details && button("Change this call", () => changeCall(item), ".primary");
  if (item.part === "fact") {
    if (item.struck) return editing("Restore this call", { do: "strike", position, struck: false }, {}, ".primary");
    return [change, (item.calls.length > 0 || details) && strike("It did not happen")];
  }
  if (item.struck) return excuse("Restore this foul", false, ".primary");
  // A card that lay beside no other has no place yet, so excusing it would not make it count.
  if (item.calls[0].reason === "not-adjacent") return [button("Show where it is", () => changeCall(item), ".primary"), strike("It was not played")];
  return [excuse("It was no foul", true, ".primary"), details && row(button("Change the move", () => changeCall(item)), strike("It was not played"))];
}

function openCall(match, item) {
  const { position } = item;
  sheet(
    `The call at ${clock(item.t)}`,
    h(`p.big${item.struck ? ".struck" : ""}`, {}, callWords(item)),
    item.questions.map((question) => questionCard(match, question)),
    changes(item),
    row(button("Add a call before it", () => addCall({ before: position })), button("Add a call after it", () => addCall({ after: position }))),
    pictures(match.number, item.pictures),
    live.state.recording && fixtureButton("Save it as a test", match.number, position),
  );
}

function callRow(match, item) {
  const fault = !item.struck && item.calls.some((call) => TAGS[call.type]);
  const mark = (words) => h("span.tag.mild", {}, words);
  const words = [
    item.questions.some((question) => question.open) && mark("Unsure"),
    item.struck ? mark("Struck") : item.changed && mark("Corrected"),
    h(item.struck ? "span.struck" : "span", {}, item.calls.length ? callWords(item) : item.questions[0]?.text ?? "A move that does not count."),
  ];
  return h(`button.call${fault ? ".fault" : ""}`, { onclick: () => openCall(match, item) }, h("small", {}, clock(item.t)), h("span", {}, words));
}

export function callList(match) {
  const rows = match.rows.map((item) => callRow(match, item)).reverse();
  return rows.length > 0 && [heading("Calls"), h(".list", {}, rows.slice(0, SHOWN)), rows.length > SHOWN && folding("Earlier calls", h(".list", {}, rows.slice(SHOWN)))];
}
