// Calls and questions: the list, and one call with its pictures.

import { button, clock, closeSheets, folding, h, heading, row, sheet, soft, zoomable } from "./dom.js";
import { addCall, changeCall } from "./editing.js";
import { testOrReport } from "./fixtures.js";
import { gameOf } from "./games.js";
import { live } from "./net.js";
import { replay } from "./replay.js";
import { edit } from "./taps.js";
import { t } from "./words.js";

const TAGS = { penalty: t("Penalty"), foul: t("Foul") };
const SHOWN = 6;

export const tagged = (call) => [TAGS[call.type] && h("span.tag", {}, TAGS[call.type]), `${call.text} `];
export const callWords = (item) => item.calls.map(tagged);
export const latestCall = (match) => match.rows.findLast((item) => item.calls.length && !item.struck);

export const pictures = (game, position) =>
  Object.entries({ before: t("Before"), after: t("After") }).map(([kind, caption]) => zoomable(`/api/games/${game}/pictures/${position}/${kind}`, caption));

const editing = (match, label, change, more, kind) => button(label, async () => (await edit(match, change, more)) && closeSheets(), kind);

/** A question that opens a form is answered only when that form is saved. */
function questionCard(match, question, more) {
  const answering = { answer: question.about };
  const forms = {
    add: ({ open, ...known }) => addCall(match, known, answering),
    change: ({ position }) => changeCall(match, match.rows.find((item) => item.position === position), answering),
    "new-game": () => (location.hash = "#/new"),
    ...gameOf(match).opens?.(match),
  };
  const offer = ({ label, edit: change, form, note = !change && t("as called") }) =>
    form ? button(label, () => forms[form.open](form)) : editing(match, [label, note && h("small", {}, note)], change, answering);
  return h(".card.stack.ask", {}, h("p.big", {}, question.text), h(".row.tight", {}, question.answers.map(offer)), more);
}

export function openQuestion(match) {
  const { question } = match;
  const item = question && match.rows.findLast((one) => one.position === question.about.position);
  return question && questionCard(match, question, button(t("See the pictures of {time}", { time: clock(item.t) }), () => openCall(match, item), ".anyone"));
}

function changes(match, item) {
  const { position, details } = item;
  const strike = (label) => editing(match, label, { do: "strike", position });
  const excuse = (label, excused, kind) => editing(match, label, { do: "excuse", position, excused }, {}, kind);
  const change = details && button(t("Change this call"), () => changeCall(match, item), ".primary");
  if (item.part === "fact") {
    if (item.struck) return editing(match, t("Restore this call"), { do: "strike", position, struck: false }, {}, ".primary");
    return [change, (item.calls.length > 0 || details) && strike(t("It did not happen"))];
  }
  if (item.struck) return excuse(t("Restore this foul"), false, ".primary");
  // A card that lay beside no other has no place yet, so excusing it would not make it count.
  if (item.calls[0].reason === "not-adjacent") return [button(t("Show where it is"), () => changeCall(match, item), ".primary"), strike(t("It was not played"))];
  return [excuse(t("It was no foul"), true, ".primary"), details && row(button(t("Change the move"), () => changeCall(match, item)), strike(t("It was not played")))];
}

export function openCall(match, item) {
  const { position } = item;
  sheet(
    t("The call at {time}", { time: clock(item.t) }),
    h(`p.big${item.struck ? ".struck" : ""}`, {}, callWords(item)),
    item.remark && soft(item.remark),
    item.replay && replay(match.number, item.pictures, item.replay.measured),
    item.questions.map((question) => questionCard(match, question)),
    changes(match, item),
    row(button(t("Add a call before it"), () => addCall(match, { before: position })), button(t("Add a call after it"), () => addCall(match, { after: position }))),
    item.pictures === null ? soft(t("The players added this, so it has no pictures.")) : pictures(match.number, item.pictures),
    live.state.recording && testOrReport(match.number, position),
  );
}

function callRow(match, item) {
  const fault = !item.struck && item.calls.some((call) => TAGS[call.type]);
  const mark = (words) => h("span.tag.mild", {}, words);
  const words = [
    item.questions.some((question) => question.open) && mark(t("Unsure")),
    item.struck ? mark(t("Struck")) : item.changed && mark(t("Corrected")),
    h(item.struck ? "span.struck" : "span", {}, item.calls.length ? callWords(item) : item.questions[0]?.text ?? item.remark),
    item.calls.length > 0 && item.remark && h("small", {}, item.remark),
  ];
  return h(`button.call${fault ? ".fault" : ""}`, { onclick: () => openCall(match, item) }, h("small", {}, clock(item.t)), h("span", {}, words));
}

export function callList(match) {
  const rows = match.rows.map((item) => callRow(match, item)).reverse();
  return rows.length > 0 && [heading(t("Calls")), h(".list", {}, rows.slice(0, SHOWN)), rows.length > SHOWN && folding(t("Earlier calls"), h(".list", {}, rows.slice(SHOWN)))];
}
