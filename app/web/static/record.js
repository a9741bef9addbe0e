// The record: wins, head to head, bests, and success by card.

import { button, card, closeSheets, field, folding, h, heading, link, redraw, row, screen, sheet, soft, stack, text, title } from "./dom.js";
import { get, post } from "./net.js";
import { postIfSure } from "./taps.js";
import { plural, t } from "./words.js";

function rename({ name, names }) {
  const input = h("input", { value: name, maxlength: 40 });
  const done = () => {
    closeSheets();
    redraw();
  };
  const save = async () => (await postIfSure("/record/rename", { name, new: input.value }, t("Yes, merge them"))) && done();
  const wasChanged = names.some((one) => one.toLowerCase() !== name.toLowerCase());
  sheet(
    t("Rename or merge"),
    field(t("Name"), input),
    soft(t("Give another player's name to merge the two. Past games keep the names that they were played under.")),
    soft(t("From now on, the old name is free for someone else.")),
    button(t("Save"), save, ".primary"),
    wasChanged && button(t("Go back to: {names}", { names: names.join(", ") }), () => post("/record/separate", { name }).then(done)),
  );
}

function table(columns, rows) {
  const line = ([name, ...cells]) => h("tr", {}, h("th", { scope: "row" }, name), cells.map((cell) => h("td", {}, cell)));
  const head = h("tr", {}, columns.map((name) => h("th", {}, name)));
  return rows.length > 0 && h("table.even", {}, h("thead", {}, head), h("tbody", {}, rows.map(line)));
}

function player(one) {
  const { best, best_path: path } = one;
  const inGame = (number, words) => h("p", {}, h("a", { href: `#/game/${number}` }, words));
  const meetings = Object.entries(one.against).map(([name, met]) => [name, met.ahead, met.behind, met.level]);
  const cards = Object.entries(one.cards).map(([name, { placed, played }]) => [title(name), `${placed}/${played}`, `${Math.round((100 * placed) / Math.max(played, 1))}%`]);
  return card(
    h("h3", {}, one.name),
    h("p.big", {}, plural("Won {wins} of {count} game", "Won {wins} of {count} games", one.games, { wins: one.wins })),
    inGame(best.game, t("Best score: {score}", { score: best.score })),
    path && inGame(path.game, t("Best path: {points} for {cards}", { points: path.points, cards: path.cards.map(title).join(", ") })),
    table([t("Against"), t("Ahead"), t("Behind"), t("Level")], meetings),
    cards.length > 0 && folding(t("{player}'s cards", { player: one.name }), table([t("Card"), t("Placed"), t("Share")], cards)),
    button(t("Rename or merge"), () => rename(one)),
  );
}

export async function recordScreen() {
  const { record } = await get("/record");
  const part = ({ game, games, players }) =>
    h("section", { "aria-label": title(game) }, stack(heading(title(game)), soft(plural("{count} finished game", "{count} finished games", games)), players.map(player)));
  return screen(
    t("The record"),
    record.length ? [record.map(part), soft(t("Players who were not given a name are left out."))] : text(t("It begins with the first finished game.")),
    row(link(t("Past games"), "#/history"), record.length > 0 && link(t("Save as {format}", { format: "CSV" }), "/api/record.csv")),
  );
}

/** The buttons under a game that has a result. */
export function lookingBack(number) {
  const bgStats = h("a.button", {}, t("Add to BG Stats"));
  get(`/games/${number}/bg-stats`).then(({ link: address }) => address && (bgStats.href = address), () => {});
  return row(link(t("Review the game"), `#/review/${number}`), bgStats);
}
