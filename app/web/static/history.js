// Past games.

import { fixtureButton, pictures, tagged } from "./calls.js";
import { button, clock, confirming, h, heading, link, row, screen, sheet, soft, title } from "./dom.js";
import { corrections } from "./game.js";
import { get, post } from "./net.js";
import { scorePad } from "./pad.js";
import { lookingBack } from "./record.js";
import { replay } from "./replay.js";
import { takeUp } from "./start.js";
import { dateAndTime, t } from "./words.js";

const when = (game) => dateAndTime(game.started);
const outcome = (game) => game.result?.text ?? t("The game is not finished.");

export async function historyScreen(before) {
  const { games, more } = await get(before ? `/games/before/${Number(before)}` : "/games");
  const entry = (game) =>
    h("a.button.call.plain", { href: `#/game/${game.number}` }, h("span", {}, h("b", {}, outcome(game)), h("br"), h("small", {}, `${title(game.game)} · ${game.players.join(", ")} · ${when(game)}`)));
  return screen(t("Past games"), games.length > 0 && link(t("The record"), "#/record"), games.length ? h(".list", {}, games.map(entry)) : soft(t("None yet.")), row(before && link(t("Newest games"), "#/history"), more && link(t("Older games"), `#/history/${games.at(-1).number}`)));
}

function reopening({ number, result, from_photos: isFromPhotos }) {
  if (isFromPhotos) return link(t("Open its photos and cards"), `#/table/${number}`);
  return result?.finished ? button(t("Open it, to correct it"), () => takeUp(number)) : button(t("Carry on with this game"), () => takeUp(number), ".primary");
}

export async function pastGameScreen(number) {
  const game = await get(`/games/${Number(number)}`);
  const open = (call) =>
    sheet(t("The call at {time}", { time: clock(call.t) }), h("p.big", {}, tagged(call)), ["penalty", "question"].includes(call.type) && replay(game.number, call.position), pictures(game.number, call.position), game.recorded && fixtureButton(t("Save it as a test"), game.number, call.position));
  const announced = (call) => h("button.call", { onclick: () => open(call) }, h("small", {}, clock(call.t)), h("span", {}, tagged(call)));
  const remove = async () => {
    await post(`/games/${game.number}/delete`);
    location.hash = "#/history";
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
    confirming(t("Delete the game"), t("Its calls and pictures go for good. A recording of it stays, under More."), remove),
    !game.from_photos && [heading(t("Calls, as they were announced")), h(".list", {}, game.calls.map(announced))],
  );
}
