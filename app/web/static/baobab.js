// Baobab on the page: its forms, and counting the piles.

import { button, card, choice, closeSheets, folding, h, row, sheet, stack, stepper, text, title } from "./dom.js";
import { edit, playerNames } from "./taps.js";
import { t } from "./words.js";

const VERDICTS = [
  ["legal", t("It was fine")],
  ["missed", t("Missed the tree")],
  ["overhang", t("Ground not off")],
  ["snake", t("Not between two")],
  ["bee", t("Touched bees")],
  ["technique", t("Wrong technique")],
  ["declined", t("Declined")],
];

/** Small buttons, so that a phone shows the whole form at once. */
const cardFields = (match, now, set) =>
  h(
    ".stack.compact",
    {},
    choice(t("Who played?"), playerNames(match), now.player, set("player")),
    choice(t("Which card?"), Object.keys(match.reminders).map((name) => [name, title(name)]), now.card, set("card")),
    choice(t("What happened?"), VERDICTS, now.verdict, set("verdict")),
    choice(t("Who takes any penalty?"), [["", t("The player")], ...playerNames(match)], now.pays ?? "", set("pays")),
  );

const fallFields = (match, now, set) => [
  stepper(t("Cards that fell"), now.count, set("count")),
  choice(t("Whose penalty?"), [...playerNames(match), ["", t("Nobody's")]], now.player, set("player")),
];

/** Only the piles that were touched or `asked` for are sent: play may go on while the sheet is open. */
function recount(match, asked = false) {
  const players = match.players.filter((player) => !asked || player.must_count);
  const counts = players.map(({ name, draw, penalties }) => (asked ? { player: name, draw, penalties } : { player: name }));
  const piles = (player, index) => {
    const pile = (label, field) => player[field] !== null && stepper(label, player[field], (count) => (counts[index][field] = count));
    return card(h("b", {}, player.name), row(pile(t("To draw"), "draw"), pile(t("Penalty cards"), "penalties")));
  };
  const save = async () => (await edit(match, { do: "recount", counts })) && closeSheets();
  sheet(t("Count the piles"), players.map(piles), button(t("Save the counts"), save, ".primary"));
}

function outOfCards(match) {
  const out = (player) => async () => (await edit(match, { do: "recount", counts: [{ player: player.name, draw: 0 }] })) && closeSheets();
  sheet(t("Who is out of cards?"), match.players.map((player) => button(player.name, out(player))));
}

const agreeing = (match) => [
  button(t("Yes, name the winner"), () => edit(match, { do: "agree" }, {}, t("Yes, name the winner")), match.impossible.length ? "" : ".primary"),
  button(t("No, count the piles"), () => recount(match), match.impossible.length ? ".primary" : ""),
];

const reminder = ([name, rule]) => text(h("b", {}, `${title(name)}. `), rule);

export const baobab = {
  settingUp: t("Put the tin in the middle, and take your hands away."),
  ending: t("Count the cards now"),
  forms: {
    card: { label: t("A card was played"), fields: cardFields, usual: { verdict: "legal" } },
    fall: { label: t("Cards fell"), fields: fallFields, usual: { count: 1 } },
  },
  playing: (match) => [
    row(button(t("I'm out of cards"), () => outOfCards(match)), button(t("Count the piles"), () => recount(match))),
    folding(t("How each card is played"), stack(Object.entries(match.reminders).map(reminder))),
  ],
  checking: (match) => [
    match.impossible.map((why) => h("p.error", {}, why)),
    match.to_count ? button(t("Count the piles"), () => recount(match, true), ".primary") : agreeing(match),
  ],
  over: (match) => button(t("Count the piles"), () => recount(match)),
};
