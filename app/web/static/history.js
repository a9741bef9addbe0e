// Past games.

import { pictures, tagged } from "./calls.js";
import { button, clock, confirming, h, heading, link, redraw, row, screen, sheet, soft, text, title } from "./dom.js";
import { fixtureButton, testOrReport } from "./fixtures.js";
import { corrections } from "./game.js";
import { get, post } from "./net.js";
import { scorePad } from "./pad.js";
import { lookingBack } from "./record.js";
import { replay } from "./replay.js";
import { takeUp } from "./start.js";
import { waitingGames } from "./waiting.js";
import { dateAndTime, t } from "./words.js";

const when = (game) => dateAndTime(game.started);
const outcome = (game) => (game.given_up ? t("The game was given up.") : (game.result?.text ?? t("The game is not finished.")));
const pageOf = (before) => (before ? `/${Number(before)}` : "");

// The game that has just been deleted, so that the list opens where it was.
let deleted = null;

function backToWhereItWas(list, games) {
  const at = games.findIndex((game) => game.number < deleted.number);
  setTimeout(() => [...list.children].at(at)?.scrollIntoView({ block: "center" }));
  if (deleted.is_erasing) sheet(t("Delete the game"), text(t("The game is deleted, but its traces cannot be erased just now. Treeferee keeps trying. If the disk is full, free some space.")));
  deleted = null;
}

/** `before` is the number above this page's games, and goes with each of them to lead back here. */
export async function historyScreen(before) {
  const [{ games, more }, waiting] = await Promise.all([get(before ? `/games/before/${Number(before)}` : "/games"), waitingGames()]);
  const about = (game) => [t("Game {game}", { game: game.number }), title(game.game), game.played_as.join(", "), when(game)].join(" · ");
  const entry = (game) => h("a.button.call.plain", { href: `#/game/${game.number}${pageOf(before)}` }, h("span", {}, h("b", {}, outcome(game)), h("br"), h("small", {}, about(game))));
  const list = h(".list", {}, games.map(entry));
  if (deleted) backToWhereItWas(list, games);
  return screen(t("Past games"), waiting, games.length > 0 && link(t("The record"), "#/record"), games.length ? list : soft(t("None yet.")), row(before && link(t("Newest games"), "#/history"), more && link(t("Older games"), `#/history/${games.at(-1).number}`)));
}

function reopening({ number, result, from_photos: isFromPhotos, given_up: isGivenUp }) {
  if (isFromPhotos) return link(t("Open its photos and cards"), `#/table/${number}`);
  if (isGivenUp) return button(t("Take back giving it up"), () => post("/games/give-up", { games: [number], given_up: false }).then(redraw));
  return result?.finished ? button(t("Open it, to correct it"), () => takeUp(number)) : button(t("Carry on with this game"), () => takeUp(number), ".primary");
}

function losses(game) {
  const all = [
    t("Its calls and pictures go for good."),
    game.has_files && t("So do its recordings, saved tests and reports."),
    game.in_damaged_copy && t("So does the whole of the damaged journal that was set aside, since it may hold this game."),
  ];
  return all.filter(Boolean).join(" ");
}

export async function pastGameScreen(number, before) {
  const game = await get(`/games/${Number(number)}`);
  const open = (call) =>
    sheet(t("The call at {time}", { time: clock(call.t) }), h("p.big", {}, tagged(call)), ["penalty", "question"].includes(call.type) && replay(game.number, call.position), pictures(game.number, call.position), game.recorded && testOrReport(game.number, call.position));
  const announced = (call) => h("button.call", { onclick: () => open(call) }, h("small", {}, clock(call.t)), h("span", {}, tagged(call)));
  const remove = async () => {
    deleted = { number: game.number, ...(await post(`/games/${game.number}/delete`)) };
    location.replace(`#/history${pageOf(before)}`); // so that Back does not lead to it
  };
  const score = ([name, points]) => h(".card.score", {}, h(".name", {}, name), h("b", {}, points));
  return screen(
    `${title(game.game)}, ${when(game)}`,
    h(".card.winner", {}, outcome(game)),
    h(".scores", {}, Object.entries(game.result?.scores ?? {}).map(score)),
    game.result?.finished && lookingBack(game.number),
    reopening(game),
    game.pad && scorePad(game.pad),
    corrections(game.corrections),
    row(["csv", "json"].map((form) => link(t("Save as {format}", { format: form.toUpperCase() }), `/api/games/${game.number}/export/${form}`))),
    game.recorded && fixtureButton(t("Save the game as a test"), game.number),
    confirming(t("Delete the game"), losses(game), remove),
    !game.from_photos && [heading(t("Calls, as they were announced")), h(".list", {}, game.calls.map(announced))],
  );
}
