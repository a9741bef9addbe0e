// The game being played: on a phone, and as a scoreboard.

import { callList, callWords, latestCall, openQuestion } from "./calls.js";
import { liveView } from "./camera.js";
import { button, card, closeSheets, h, heading, link, row, screen, soft, stack, text, title } from "./dom.js";
import { addCall } from "./editing.js";
import { currentGame } from "./games.js";
import { live, post } from "./net.js";
import { playAgain, rulesText } from "./start.js";
import { edit, steer, undoAndRedo, warySheet } from "./taps.js";

function scores(match) {
  const tile = (player) =>
    h(
      `.card.score${player.turn && match.phase === "playing" ? ".turn" : ""}`,
      { "data-player": player.name },
      h(".name", {}, player.name),
      h("b", {}, player.figure),
      h("small", {}, player.unit, player.details.map((line) => [h("br"), line])),
    );
  return [h(".scores", {}, match.players.map(tile)), match.aim && h("small", {}, match.aim)];
}

function undoing({ number, undo, redo }) {
  const step = (one) => one && (() => post(`/games/${number}/undo`, { positions: one.positions }));
  return undoAndRedo(step(undo), undo?.text.replace(/^Correction: /, ""), step(redo));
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
    if (match.phase === "paused" && currentGame().revealing) await steer("resume"); // the camera must see the hands
    closeSheets();
  };
  return button("End the game", () => warySheet("End the game", button(currentGame().ending, scoreNow, ".primary"), putAside()));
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
  return open > 0 && soft(`Questions with no answer yet: ${open}. They are marked "Unsure" among the calls.`);
}

const adding = () => button("Add a call", () => addCall({}));

const PHASES = {
  playing: (match, game) => [
    h("h1", {}, match.looking ? "Looking at the table…" : match.turn),
    match.looking && soft(game.settingUp),
    scores(match),
    openQuestion(match),
    latest(match),
    match.notes.length > 0 && text(match.notes.join(" ")),
    table(),
    undoing(match),
    row(adding(), button("Pause", () => steer("pause")), endGame(match)),
    game.playing(match),
    match.rules.length > 0 && soft(rulesText(match.rules)),
  ],
  paused: (match) => [
    h("h1", {}, "The game is paused"),
    scores(match),
    openQuestion(match),
    text("Leave the cards as they are. When you carry on, Treeferee looks at the table again."),
    button("Carry on", () => steer("resume"), ".primary"),
    undoing(match),
    row(adding(), endGame(match)),
  ],
  checking: (match, game) => [h("h1", {}, "Are these counts right?"), scores(match), openQuestion(match), stillUnsure(match), game.checking(match), undoing(match), adding()],
  revealing: (match, game) => [h("h1", {}, match.turn), openQuestion(match), table(), game.revealing(match), undoing(match), putAside()],
  over: (match, game) => [
    h(".card.winner", {}, match.result.text),
    scores(match),
    openQuestion(match),
    stillUnsure(match),
    !match.result.finished && button("Carry on with this game", () => steer("resume")),
    playAgain(match, match.players.map((player) => player.name)),
    link("Something else", "#/home"),
    undoing(match),
    game.over(match),
    adding(),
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
  return stack(PHASES[match.phase](match, currentGame()), callList(match));
}

export function boardScreen() {
  const { match } = live;
  if (!match) return screen("No game yet");
  const item = latestCall(match);
  const headline = { paused: "Paused", checking: "Check the counts", over: match.result?.text }[match.phase] ?? match.turn;
  return stack(h(headline.length > 70 ? "h1.long" : "h1", {}, headline), scores(match), item && match.phase === "playing" && h("p.latest", {}, callWords(item)));
}
