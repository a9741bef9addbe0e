// Scoring a finished table of Arboretum from photos.

import { photoButtons, whileShown } from "./camera.js";
import { closeUps, leftToRight } from "./close_up.js";
import { button, card, choice, folding, h, heading, link, redraw, row, screen, soft, stack, text, title } from "./dom.js";
import { laidOut, shortName } from "./grids.js";
import { get, live, post } from "./net.js";
import { scorePad } from "./pad.js";
import { lookingBack } from "./record.js";
import { asGrid, cardsOf, change, openForm, send } from "./table_forms.js";
import { undoAndRedo } from "./taps.js";
import { t } from "./words.js";

const FOLLOW_MS = 3000;

export async function photoScreen() {
  const editions = (await get("/decks")).decks.filter((deck) => deck.game === "arboretum");
  const decks = editions.map((deck) => deck.name);
  let deck = editions.find(({ ready }) => ready !== false).name; // the retail deck always is
  const begin = async (photo) => (location.hash = `#/table/${(await post("/tables", { photo, deck })).number}`);
  return screen(
    t("Score a photo"),
    text(t("Take the whole table, or one player at a time. Lay each hand behind its arboretum, in a row or a fan, or tap the hands in afterwards.")),
    decks.length > 1 && choice(t("Deck"), decks.map((name) => [name, name]), deck, (chosen) => (deck = chosen)),
    photoButtons(begin),
    soft(t("The retail deck is known. For another edition, teach it under Decks first.")),
  );
}

const opener = (table, form) => live.state.may_change && (() => openForm(table, form));
const cardMark = (table) => ({ spot, label, key, is_sure: isSure, owner }) => ({
  spot,
  kind: owner === null ? "gap" : isSure ? "" : "unsure",
  name: t("{card}, in the photo", { card: title(label) }),
  onclick: opener(table, { open: "card", key }),
});

function question(table, { text: words, spots, answers }) {
  // One card is shown among its neighbours, so it has to stand out.
  const together = (some) => closeUps(table.photos, some.map((spot) => ({ spot, kind: some.length === 1 && "unsure" })), { small: true });
  const reply = ({ label, edit, form, spot }) => {
    const element = button(label, () => (edit ? change(table, edit) : openForm(table, form)));
    return spot ? stack(together([spot]), element) : element;
  };
  return h(".card.stack.ask", {}, h("b", {}, words), spots.length > 0 && row(together(spots)), row(answers.map(reply)));
}

function player(table, name, owner) {
  const cards = cardsOf(table, owner);
  const [planted, held] = [asGrid(cards), leftToRight(cards.filter(({ cell }) => !cell))];
  const gap = ({ cell, spot }) => ({ spot, kind: "gap", sign: "+", name: t("Add a card at row {row}, column {column}", { row: cell[0], column: cell[1] }), onclick: opener(table, { open: "card", owner, cell }) });
  const tile = ({ label, key, is_sure: isSure }) =>
    h(isSure ? "button" : "button.ask", { "aria-label": title(label), disabled: !live.state.may_change, onclick: () => openForm(table, { open: "card", key }) }, shortName(label, !isSure && "?"));
  const open = (label, form) => button(label, () => openForm(table, form));
  return h(
    "section.card.stack",
    { "aria-label": name },
    h(".title", {}, heading(name), open(t("Name"), { open: "name", player: owner })),
    closeUps(table.photos, [...table.gaps[owner].map(gap), ...planted.map(cardMark(table))]),
    planted.length > 0 && laidOut(planted, 0, (_, one) => one && tile(one)),
    held.length > 0 && [h("b", {}, t("Hand")), closeUps(table.photos, held.map(cardMark(table)), { small: true }), h(".held", {}, held.map(tile))],
    row(open(t("Add a card"), { open: "card", owner, cell: null }), open(held.length ? t("Change the hand") : t("Tap in the hand"), { open: "hand", player: owner }), open(t("Photograph the hand"), { open: "photo", player: owner })),
  );
}

let askedBefore = null;

/** A question that a correction has just raised may lie above the scrolled view. */
function questions(table) {
  const cards = table.questions.map((one) => question(table, one));
  const texts = table.questions.map((one) => one.text);
  const raised = askedBefore?.number === table.number && cards.find((_, index) => !askedBefore.texts.includes(texts[index]));
  if (raised) requestAnimationFrame(() => raised.scrollIntoView({ block: "nearest" }));
  askedBefore = { number: table.number, texts };
  return cards.length > 0 && [heading(t("Please check")), cards];
}

export async function tableScreen(number) {
  const table = await get(`/tables/${Number(number)}`);
  const { pad } = table;
  const total = ({ name, total: points }) => h(".card.score", {}, h(".name", {}, name), h("b", {}, points ?? "–"));
  const everyCard = table.cards.map((one, key) => cardMark(table)({ ...one, key }));
  const page = stack(
    pad.winners ? h("h1.card.winner", {}, pad.text) : card(h("h1.big", {}, pad.text)),
    h(".scores", {}, pad.players.map(total)),
    questions(table),
    undoAndRedo(table.undo && (() => send(table, "undo")), table.undo, table.redo && (() => send(table, "redo"))),
    live.state.may_change && soft(t("Tap a card to change it, or a + to add one.")),
    table.names.map((name, owner) => player(table, name, owner)),
    row(button(t("Add a photo"), () => openForm(table, { open: "photo" })), table.names.length < 4 && button(t("Add a player"), () => change(table, { do: "add-player" }))),
    table.photos.some(({ address }) => address) && folding(t("All the cards in the photos"), stack(soft(t("Those with a dotted outline are left out.")), closeUps(table.photos, everyCard, { whole: true }))),
    scorePad(pad),
    pad.winners && lookingBack(table.number),
    soft(t("This game is kept under Past games.")),
    row(link(t("Score another table"), "#/photo"), link(t("Past games"), "#/history")),
  );
  // Another phone may be correcting it too.
  const follow = async () => (await get(`/tables/${table.number}`).catch(() => table)).version !== table.version && !document.querySelector("dialog") && redraw();
  return whileShown(page, FOLLOW_MS, follow);
}
