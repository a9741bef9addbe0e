// The game being played: on a phone, and as a scoreboard.

import { callList, callWords, folding, latestCall, openQuestion } from "./calls.js";
import { liveView } from "./camera.js";
import { button, card, closeSheets, h, heading, link, row, screen, sheet, soft, stack, stepper, text, title } from "./dom.js";
import { addCall, typeHand } from "./editing.js";
import { live, post } from "./net.js";
import { scorePad } from "./pad.js";
import { playAgain, RULES } from "./start.js";
import { edit, steer, warySheet } from "./taps.js";

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function scores(match) {
  const tile = (player) =>
    h(
      `.card.score${player.turn && match.phase === "playing" ? ".turn" : ""}`,
      { "data-player": player.name },
      h(".name", {}, player.name),
      h("b", {}, player.figure),
      h("small", {}, player.unit, player.detail && [h("br"), player.detail]),
    );
  return [h(".scores", {}, match.players.map(tile)), match.aim && h("small", {}, match.aim)];
}

/** Both buttons are always there, so that nothing moves when one comes to life. */
function undoing(match) {
  const step = (label, one, words) => {
    const element = button([label, words && h("small", {}, words)], () => post(`/games/${match.number}/undo`, { positions: one.positions }));
    element.disabled = !one;
    element.setAttribute("aria-label", label);
    return element;
  };
  return h(".row.undoing", {}, step("Undo", match.undo, match.undo?.text.replace(/^Correction: /, "")), step("Redo", match.redo));
}

function discardPiles({ players }) {
  const pile = ({ name, pile }) => pile?.length > 0 && text(h("b", {}, `${name}: `), pile.map(title).join(", "));
  return players.some((player) => player.pile?.length) && card(soft("Discard piles, from the top card down"), players.map(pile));
}

/** Only the piles that were touched are sent: play may go on while the sheet is open. */
function recount(match) {
  const counts = match.players.map(({ name }) => ({ player: name }));
  const piles = (player, index) => {
    const pile = (label, field) => player[field] !== null && stepper(label, player[field], (count) => (counts[index][field] = count));
    return card(h("b", {}, player.name), row(pile("To draw", "draw"), pile("Penalty cards", "penalties")));
  };
  const save = async () => (await edit({ do: "recount", counts })) && closeSheets();
  sheet("Count the piles", match.players.map(piles), button("Save the counts", save, ".primary"));
}

function outOfCards(match) {
  const out = (player) => async () => (await edit({ do: "recount", counts: [{ player: player.name, draw: 0 }] })) && closeSheets();
  warySheet("Who is out of cards?", match.players.map((player) => button(player.name, out(player))));
}

function putAside() {
  const action = async () => {
    await steer("put-aside");
    closeSheets();
  };
  return button(["Put it aside", h("small", {}, "It waits under Past games, with no winner")], action);
}

function endGame(match) {
  const scoreNow = async () => {
    await edit({ do: "end" });
    if (match.phase === "paused" && match.game === "arboretum") await steer("resume");
    closeSheets();
  };
  const label = match.game === "baobab" ? "Count the cards now" : "Lay down the hands now";
  warySheet("End the game", button(label, scoreNow, ".primary"), putAside());
}

// The view outlives each redrawing of the screen, so that it does not flicker.
let view = null;
const table = () => (view = view?.isConnected ? view : liveView(900));

function latest(match) {
  const item = latestCall(match);
  const name = item?.calls.find((call) => call.card)?.card;
  const rule = match.reminders?.[name];
  return item && card(h("p.big", { "aria-live": "polite" }, callWords(item)), rule && soft(`${title(name)}: ${rule}`));
}

function stillUnsure(match) {
  const open = match.rows.flatMap((item) => item.questions).filter((question) => question.open).length - Boolean(match.question);
  return open > 0 && soft(`Among the calls below, ${counted(open, "question")} marked "Unsure" ${open === 1 ? "has" : "have"} no answer yet.`);
}

const handOf = (player) => player.hand?.length > 0 && soft(player.hand.map(title).join(", "));
const stillPlaying = () => button("We are still playing", () => edit({ do: "play-on" }));

const PHASES = {
  playing: (match) => [
    h("h1", {}, match.looking ? "Looking at the table…" : match.turn),
    match.looking && soft(match.game === "baobab" ? "Put the tin in the middle, and take your hands away." : "Put the draw pile in the middle, and take your hands away."),
    scores(match),
    openQuestion(match),
    latest(match),
    match.notes.length > 0 && text(match.notes.join(" ")),
    table(),
    discardPiles(match),
    undoing(match),
    row(button("Add a call", () => addCall({})), button("Pause", () => steer("pause"))),
    row(match.game === "baobab" && button("I'm out of cards", () => outOfCards(match)), button("End the game", () => endGame(match))),
    match.game === "baobab" && button("Count the piles", () => recount(match)),
    match.rules.length > 0 && soft(`House rules: ${match.rules.map((rule) => RULES[rule]).join(". ")}.`),
    match.reminders && folding("How each card is played", stack(Object.entries(match.reminders).map(([name, rule]) => text(h("b", {}, `${title(name)}. `), rule)))),
  ],
  paused: (match) => [
    h("h1", {}, "The game is paused"),
    scores(match),
    openQuestion(match),
    text("Leave the cards as they are. When you carry on, Treeferee looks at the table again."),
    button("Carry on", () => steer("resume"), ".primary"),
    undoing(match),
    row(button("Add a call", () => addCall({})), button("End the game", () => endGame(match))),
  ],
  checking: (match) => [
    h("h1", {}, "Are these counts right?"),
    scores(match),
    openQuestion(match),
    stillUnsure(match),
    button("Yes, name the winner", () => edit({ do: "agree" }), ".primary"),
    row(button("No, count the piles", () => recount(match)), button("Add a call", () => addCall({}))),
    undoing(match),
  ],
  revealing: (match) => [
    h("h1", {}, match.turn),
    text("In a row, in a fan, or one species at a time. Or tap them in."),
    openQuestion(match),
    table(),
    match.players.map((player) =>
      card(h("b", {}, `${player.name}: ${counted(player.laid_down, "card")} of 7`), handOf(player), button(`Tap in ${player.name}'s hand`, () => typeHand(player.name))),
    ),
    match.players.every((player) => player.laid_down) && button("Score these hands", () => steer("score"), ".primary"),
    undoing(match),
    row(stillPlaying(), putAside()),
  ],
  over: (match) => [
    h(".card.winner", {}, match.result.text),
    scores(match),
    openQuestion(match),
    stillUnsure(match),
    !match.result.finished && button("Carry on with this game", () => steer("resume")),
    playAgain(match.game, match.players.map((player) => player.name)),
    link("Something else", "#/home"),
    undoing(match),
    match.pad && [
      match.players.map((player) => card(h("b", {}, `${player.name}'s hand`), handOf(player), button(`Change ${player.name}'s hand`, () => typeHand(player.name)))),
      scorePad(match.pad),
    ],
    row(button("Add a call", () => addCall({})), match.pad && stillPlaying(), match.game === "baobab" && button("Count the piles", () => recount(match))),
    corrections(match.corrections),
  ],
};

export const corrections = (lines) => lines.length > 0 && [heading("Corrections"), h("ul", {}, lines.map((line) => h("li", {}, line.replace(/^Correction: /, ""))))];

let phaseShown = null;

export function gameScreen() {
  const { match } = live;
  // What a new phase asks is at the top, where a phone that shows the calls would miss it.
  if (match.phase !== phaseShown) requestAnimationFrame(() => scrollTo(0, 0));
  phaseShown = match.phase;
  return stack(PHASES[match.phase](match), callList(match));
}

export function boardScreen() {
  const { match } = live;
  if (!match) return screen("No game yet");
  const item = latestCall(match);
  const headline = { paused: "Paused", checking: "Check the counts", over: match.result?.text }[match.phase];
  return screen(headline ?? match.turn, scores(match), item && match.phase === "playing" && h("p.latest", {}, callWords(item)));
}
