// The game being played: on a phone, and as a scoreboard.

import { callList, callWords, openQuestion } from "./calls.js";
import { liveView } from "./camera.js";
import { button, card, closeSheets, confirming, h, heading, link, row, screen, sheet, soft, stack, stepper, text, title } from "./dom.js";
import { addCall, edit, typeHand } from "./editing.js";
import { live, post } from "./net.js";
import { scorePad } from "./pad.js";
import { playAgain } from "./start.js";

const steer = (action) => post(`/games/${live.match.number}/steer`, { do: action });
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function scores(match) {
  const tile = (player) => {
    const planted = match.game === "arboretum" && player.score === null;
    let below = planted ? "planted" : "points";
    if (match.game === "baobab") below = `${player.draw} to draw, ${player.penalties} penalty`;
    return h(
      `.card.score${player.turn && match.phase === "playing" ? ".turn" : ""}`,
      { "data-player": player.name },
      h(".name", {}, player.name),
      h("b", {}, planted ? player.grid.length : player.score),
      h("small", {}, below, match.phase === "playing" && player.paths && [h("br"), player.paths]),
    );
  };
  return h(".scores", {}, match.players.map(tile));
}

function discardPiles({ players }) {
  const pile = ({ name, pile }) => pile?.length > 0 && text(h("b", {}, `${name}: `), pile.map(title).join(", "));
  return players.some((player) => player.pile?.length) && card(soft("Discard piles, from the top card down"), players.map(pile));
}

function recount(match) {
  const counts = match.players.map(({ name, draw, penalties }) => ({ do: "recount", player: name, draw, penalties }));
  const save = async () => {
    const changed = counts.filter((count, i) => count.draw !== match.players[i].draw || count.penalties !== match.players[i].penalties);
    for (const count of changed) await edit(count);
    closeSheets();
  };
  const piles = (count) =>
    card(h("b", {}, count.player), row(stepper("To draw", count.draw, (n) => (count.draw = n)), stepper("Penalty cards", count.penalties, (n) => (count.penalties = n))));
  sheet("Count the piles", counts.map(piles), button("Save the counts", save, ".primary"));
}

function outOfCards(match) {
  const out = (player) => async () => {
    await edit({ do: "recount", player: player.name, draw: 0 });
    closeSheets();
  };
  sheet("Who is out of cards?", match.players.map((player) => button(player.name, out(player))));
}

function endGame(match) {
  const scoreNow = async () => {
    await edit({ do: "end" });
    await steer("resume");
    closeSheets();
  };
  const label = match.game === "baobab" ? "Count the cards now" : "Lay down the hands now";
  sheet("End the game", button(label, scoreNow, ".primary"), confirming("Give it up", "It stays under Past games, with no winner.", () => steer("close")));
}

// The view outlives each redrawing of the screen, so that it does not flicker.
let view = null;
const table = () => (view = view?.isConnected ? view : liveView(900));

function latest(match) {
  const item = match.items.findLast((one) => one.calls.length);
  const name = item?.calls.find((call) => call.card)?.card;
  const rule = match.reminders?.[name];
  return item && card(h("p.big", { "aria-live": "polite" }, callWords(item)), rule && soft(`${title(name)}: ${rule}`));
}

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
    row(button("Add a call", () => addCall({})), button("Pause", () => steer("pause"))),
    row(match.game === "baobab" && button("I'm out of cards", () => outOfCards(match)), button("End the game", () => endGame(match))),
    match.reminders &&
      h("details", {}, h("summary", {}, "How each card is played"), stack(Object.entries(match.reminders).map(([name, rule]) => text(h("b", {}, `${title(name)}. `), rule)))),
    match.game === "baobab" && button("Count the piles", () => recount(match)),
  ],
  paused: (match) => [
    h("h1", {}, "The game is paused"),
    scores(match),
    text("Leave the cards as they are. When you carry on, Treeferee looks at the table again."),
    button("Carry on", () => steer("resume"), ".primary"),
    button("End the game", () => endGame(match)),
  ],
  checking: (match) => [
    h("h1", {}, "Are these counts right?"),
    scores(match),
    openQuestion(match),
    button("Yes, name the winner", () => steer("close"), ".primary"),
    button("No, count the piles", () => recount(match)),
  ],
  revealing: (match) => [
    h("h1", {}, match.turn),
    text("In a row, in a fan, or one species at a time. Or tap them in."),
    table(),
    match.players.map((player) =>
      card(h("b", {}, `${player.name}: ${counted(player.hand.length, "card")} of 7`), player.hand.length > 0 && soft(player.hand.map(title).join(", ")), button(`Tap in ${player.name}'s hand`, () => typeHand(player.name))),
    ),
    match.players.every((player) => player.hand.length) && button("Score these hands", () => steer("score"), ".primary"),
    confirming("Give it up", "It stays under Past games, with no winner.", () => steer("close")),
  ],
  over: (match) => [
    h(".card.winner", {}, match.result.text),
    scores(match),
    openQuestion(match),
    playAgain(match.game, match.players.map((player) => player.name)),
    link("Something else", "#/home"),
    match.pad && [scorePad(match.pad), row(match.players.map(({ name }) => button(`Change ${name}'s hand`, () => typeHand(name))))],
    corrections(match.corrections),
  ],
};

export const corrections = (lines) => lines.length > 0 && [heading("Corrections"), h("ul", {}, lines.map((line) => h("li", {}, line.replace(/^Correction: /, ""))))];

export function gameScreen() {
  const { match } = live;
  return stack(PHASES[match.phase](match), callList(match));
}

export function boardScreen() {
  const { match } = live;
  if (!match) return screen("No game yet");
  const item = match.items.findLast((one) => one.calls.length);
  const headline = { paused: "Paused", checking: "Check the counts", over: match.result?.text }[match.phase];
  return screen(headline ?? match.turn, scores(match), item && match.phase === "playing" && h("p.latest", {}, callWords(item)));
}
