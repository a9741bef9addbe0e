// Games of Arboretum that wait to be carried on, and keep the camera's picture hidden meanwhile.

import { button, card, closeSheets, link, redraw, sheet, text } from "./dom.js";
import { get, post } from "./net.js";
import { dateAndTime, plural, t } from "./words.js";

export async function waitingGames() {
  const { games } = await get("/games/waiting");
  const label = plural("Give up this game", "Give up these games", games.length);
  const giveUp = async () => {
    await post("/games/give-up", { games: games.map((game) => game.number) });
    closeSheets();
    redraw();
  };
  const ask = () => sheet(label, text(t("Put the cards away first, since every phone will see the whole table again. What was played stays under Past games, where giving up can be taken back.")), button(t("Yes, show the table"), giveUp, ".primary"));
  const entry = (game) => link(`${game.players.join(", ")} · ${dateAndTime(game.started)}`, `#/game/${game.number}`);
  return games.length > 0 && card(text(t("The camera's picture is hidden while a game of Arboretum can be carried on, so that nobody can see a hand.")), games.map(entry), button(label, ask, ".primary"));
}
