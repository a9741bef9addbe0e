// Baobab on the page: its forms, and counting the piles.

import { button, card, choice, closeSheets, folding, h, row, sheet, stack, stepper, text, title } from "./dom.js";
import { live } from "./net.js";
import { edit, playerNames, warySheet } from "./taps.js";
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

const cardFields = (now, set) => [
  choice(t("Who played?"), playerNames(), now.player, set("player")),
  choice(t("Which card?"), Object.keys(live.match.reminders).map((name) => [name, title(name)]), now.card, set("card")),
  choice(t("What happened?"), VERDICTS, now.verdict, set("verdict")),
  choice(t("Who takes any penalty?"), [["", t("The player")], ...playerNames()], now.pays ?? "", set("pays")),
];

const fallFields = (now, set) => [
  stepper(t("Cards that fell"), now.count, set("count")),
  choice(t("Whose penalty?"), [...playerNames(), ["", t("Nobody's")]], now.player, set("player")),
];

/** Only the piles that were touched are sent: play may go on while the sheet is open. */
function recount(match) {
  const counts = match.players.map(({ name }) => ({ player: name }));
  const piles = (player, index) => {
    const pile = (label, field) => player[field] !== null && stepper(label, player[field], (count) => (counts[index][field] = count));
    return card(h("b", {}, player.name), row(pile(t("To draw"), "draw"), pile(t("Penalty cards"), "penalties")));
  };
  const save = async () => (await edit({ do: "recount", counts })) && closeSheets();
  sheet(t("Count the piles"), match.players.map(piles), button(t("Save the counts"), save, ".primary"));
}

function outOfCards(match) {
  const out = (player) => async () => (await edit({ do: "recount", counts: [{ player: player.name, draw: 0 }] })) && closeSheets();
  warySheet(t("Who is out of cards?"), match.players.map((player) => button(player.name, out(player))));
}

const reminder = ([name, rule]) => text(h("b", {}, `${title(name)}. `), rule);

export const baobab = {
  hasReplays: true,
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
  checking: (match) => [button(t("Yes, name the winner"), () => edit({ do: "agree" }), ".primary"), button(t("No, count the piles"), () => recount(match))],
  over: (match) => button(t("Count the piles"), () => recount(match)),
};
