// Baobab on the page: its forms, and counting the piles.

import { button, card, choice, closeSheets, folding, h, row, sheet, stack, stepper, text, title } from "./dom.js";
import { live } from "./net.js";
import { edit, playerNames, warySheet } from "./taps.js";

const VERDICTS = [
  ["legal", "It was fine"],
  ["missed", "Missed the tree"],
  ["overhang", "Ground not off"],
  ["snake", "Not between two"],
  ["bee", "Touched bees"],
  ["technique", "Wrong technique"],
  ["declined", "Declined"],
];

const cardFields = (now, set) => [
  choice("Who played?", playerNames(), now.player, set("player")),
  choice("Which card?", Object.keys(live.match.reminders).map((name) => [name, title(name)]), now.card, set("card")),
  choice("What happened?", VERDICTS, now.verdict, set("verdict")),
  choice("Who takes any penalty?", [["", "The player"], ...playerNames()], now.pays ?? "", set("pays")),
];

const fallFields = (now, set) => [
  stepper("Cards that fell", now.count, set("count")),
  choice("Whose penalty?", [...playerNames(), ["", "Nobody's"]], now.player, set("player")),
];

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

const reminder = ([name, rule]) => text(h("b", {}, `${title(name)}. `), rule);

export const baobab = {
  settingUp: "Put the tin in the middle, and take your hands away.",
  ending: "Count the cards now",
  forms: {
    card: { label: "A card was played", fields: cardFields, usual: { verdict: "legal" } },
    fall: { label: "Cards fell", fields: fallFields, usual: { count: 1 } },
  },
  playing: (match) => [
    row(button("I'm out of cards", () => outOfCards(match)), button("Count the piles", () => recount(match))),
    folding("How each card is played", stack(Object.entries(match.reminders).map(reminder))),
  ],
  checking: (match) => [button("Yes, name the winner", () => edit({ do: "agree" }), ".primary"), button("No, count the piles", () => recount(match))],
  over: (match) => button("Count the piles", () => recount(match)),
};
