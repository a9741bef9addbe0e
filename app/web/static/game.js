// The game being played: on a phone, and as a scoreboard.

import { callList, callWords, latestCall, openCall, openQuestion } from "./calls.js";
import { liveView } from "./camera.js";
import { button, card, closeSheets, h, heading, holdTaps, link, row, screen, sheet, soft, stack, text, title } from "./dom.js";
import { addCall } from "./editing.js";
import { gameOf } from "./games.js";
import { inHand } from "./how.js";
import { live, post } from "./net.js";
import { lookingBack } from "./record.js";
import { playAgain, rulesText } from "./start.js";
import { edit, steer, undoAndRedo } from "./taps.js";
import { t } from "./words.js";

function scores(match) {
  const tile = (player) =>
    h(
      `.card.score${player.turn && match.phase === "playing" ? ".turn" : ""}`,
      { "data-player": player.name },
      h(".name", {}, player.name),
      h("b", {}, player.about && h("small", {}, `${player.about} `), player.figure),
      h("small", {}, player.unit, player.details.map((line) => [h("br"), line])),
    );
  return [h(".scores", {}, match.players.map(tile)), match.aim && h("small", {}, match.aim)];
}

function undoing({ number, undo, redo }) {
  const step = (one) => one && (() => post(`/games/${number}/undo`, { positions: one.positions }));
  return undoAndRedo(step(undo), undo?.text, step(redo));
}

function putAside(match) {
  const action = async () => {
    await steer(match, "put-aside");
    closeSheets();
  };
  return button([t("Put it aside"), h("small", {}, t("It waits under Past games, with no winner"))], action);
}

function endGame(match) {
  const scoreNow = async () => {
    await edit(match, { do: "end" });
    if (match.phase === "paused" && gameOf(match).revealing) await steer(match, "resume"); // the camera must see the hands
    closeSheets();
  };
  return button(t("End the game"), () => sheet(t("End the game"), button(gameOf(match).ending, scoreNow, ".primary"), putAside(match)));
}

// The view outlives each redrawing of the screen, so that it does not flicker.
let view = null;
const table = () => (view = view?.isConnected ? view : liveView(900));

function latest(match) {
  const item = latestCall(match);
  const name = item?.calls.find((call) => call.card)?.card;
  const rule = match.reminders?.[name];
  const hasReplay = item?.replay && item.calls.some((call) => call.type === "penalty");
  return item && card(h("p.big", {}, callWords(item)), rule && soft(`${title(name)}: ${rule}`), hasReplay && button(t("Watch the replay"), () => openCall(match, item), ".anyone"));
}

function stillUnsure(match) {
  const open = match.rows.flatMap((item) => item.questions).filter((question) => question.open).length - Boolean(match.question);
  return open > 0 && soft(t('Questions with no answer yet: {open}. They are marked "Unsure" among the calls.', { open }));
}

const adding = (match) => button(t("Add a call"), () => addCall(match, {}));

const PHASES = {
  playing: (match, game) => [
    h("h1", {}, match.looking ? t("Looking at the table…") : match.turn),
    match.looking && soft(game.settingUp),
    match.is_unasked && card(text(t("The cards were dealt again, so a new game has begun.")), button(t("No, go back to the last game"), () => steer(match, "drop"))),
    scores(match),
    inHand(match),
    openQuestion(match),
    latest(match),
    match.notes.length > 0 && text(match.notes.join(" ")),
    table(),
    undoing(match),
    row(adding(match), button(t("Pause"), () => steer(match, "pause")), endGame(match)),
    game.playing(match),
    link(t("How to play"), `#/how/${match.game}`),
    match.rules.length > 0 && soft(rulesText(match.rules)),
  ],
  paused: (match) => [
    h("h1", {}, t("The game is paused")),
    scores(match),
    openQuestion(match),
    text(t("Leave the cards as they are. When you carry on, Treeferee looks at the table again.")),
    button(t("Carry on"), () => steer(match, "resume"), ".primary"),
    undoing(match),
    row(adding(match), endGame(match)),
  ],
  checking: (match, game) => [h("h1", {}, match.to_count || t("Are these counts right?")), scores(match), openQuestion(match), stillUnsure(match), game.checking(match), undoing(match), adding(match)],
  revealing: (match, game) => [h("h1", {}, match.turn), openQuestion(match), table(), game.revealing(match), undoing(match), putAside(match)],
  over: (match, game) => [
    h("h1.card.winner", {}, match.result.text),
    scores(match),
    openQuestion(match),
    stillUnsure(match),
    !match.result.finished && button(t("Carry on with this game"), () => steer(match, "resume")),
    match.result.finished && soft(t("Clear the table and deal again, and the next game begins by itself.")),
    playAgain(match, match.players.map((player) => player.name)),
    match.result.finished && lookingBack(match.number),
    row(link(t("The record"), "#/record"), link(t("Something else"), "#/home")),
    undoing(match),
    game.over(match),
    adding(match),
    corrections(match.corrections),
  ],
};

export const corrections = (lines) => lines.length > 0 && [heading(t("Corrections")), h("ul.corrections", {}, lines.map((line) => h("li", {}, line)))];

let phaseShown = null;

export function gameScreen() {
  const { match } = live;
  // What a new phase asks is at the top, where a phone that shows the calls would miss it.
  if (match.phase !== phaseShown) {
    requestAnimationFrame(() => scrollTo(0, 0));
    holdTaps();
  }
  phaseShown = match.phase;
  return stack(PHASES[match.phase](match, gameOf(match)), callList(match));
}

export function boardScreen() {
  const { match } = live;
  if (!match) return screen(t("No game yet"));
  const item = latestCall(match);
  const headline = { paused: t("Paused"), checking: t("Check the counts"), over: match.result?.text }[match.phase] ?? match.turn;
  return stack(h(headline.length > 45 ? "h1.long" : "h1", {}, headline), scores(match), match.phase === "playing" && (inHand(match) || (item && h("p.latest", {}, callWords(item)))));
}
