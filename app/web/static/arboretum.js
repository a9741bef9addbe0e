// Arboretum on the page: its forms, the arboretums and the hands.

import { button, card, choice, closeSheets, h, row, sheet, show, soft, stack, text, title } from "./dom.js";
import { changeCall, form } from "./editing.js";
import { live } from "./net.js";
import { scorePad } from "./pad.js";
import { cardPicker, handPicker } from "./pickers.js";
import { edit, playerNames, steer } from "./taps.js";

const playerNamed = (name) => live.match.players.find((player) => player.name === name);
const shortName = (label) => title(label).split(" ").slice(-2).join(" ");

/** An arboretum with a margin of free cells round it. `draw` gets each cell, and its card if it has one. */
function laidOut(cards, margin, draw) {
  const span = (axis) => {
    const used = cards.map(({ cell }) => cell[axis]);
    return Array.from({ length: Math.max(...used) - Math.min(...used) + 1 + 2 * margin }, (_, i) => Math.min(...used) - margin + i);
  };
  const at = (cell) => draw(cell, cards.find((one) => String(one.cell) === String(cell))) || h("span");
  const grid = h(".places", {}, span(0).map((down) => span(1).map((across) => at([down, across]))));
  grid.style.gridTemplateColumns = `repeat(${span(1).length}, 1fr)`;
  return grid;
}

/** A button in each free place beside a player's other cards. */
function places(player, own, set) {
  const others = player.grid.filter(({ cell }) => String(cell) !== String(own));
  if (!others.length) return null;
  const place = (cell, taken) => {
    if (taken) return h(".taken", {}, shortName(taken.card));
    const onclick = (event) => {
      grid.querySelectorAll("button").forEach((one) => one.setAttribute("aria-pressed", one === event.currentTarget));
      set("cell")(cell);
    };
    const isBeside = others.some((one) => Math.abs(one.cell[0] - cell[0]) + Math.abs(one.cell[1] - cell[1]) === 1);
    return isBeside && h("button", { "aria-pressed": String(String(own) === String(cell)), "aria-label": `Row ${cell[0]}, column ${cell[1]}`, onclick }, h("span", {}, "here"));
  };
  const grid = laidOut(others, 1, place);
  return [h("b", {}, "Where?"), grid];
}

function cardFields(now, set) {
  const where = stack();
  const shown = { ...now };
  const drawWhere = () => {
    const player = playerNamed(shown.player);
    show(where, player && shown.kind === "planted" && places(player, shown.player === now.player ? now.cell : null, set));
  };
  const setAndDraw = (name) => (value) => {
    set(name)((shown[name] = value));
    set("cell")(undefined);
    drawWhere();
  };
  drawWhere();
  return [
    cardPicker(live.match.species, now.card, set("card")),
    choice("Who played it?", playerNames(), now.player, setAndDraw("player")),
    choice("It was", [["planted", "Planted"], ["discarded", "Discarded"]], now.kind, setAndDraw("kind")),
    where,
  ];
}

/** A card that was seen being played is changed in its call. */
function changePlanted(key) {
  const move = live.match.rows.findLast((item) => item.details?.key === key);
  if (move) return changeCall(move);
  const player = live.match.players.find(({ grid }) => grid.some((one) => one.key === key));
  const { card: label, cell } = player.grid.find((one) => one.key === key);
  const fields = (set) => [cardPicker(live.match.species, label, set("card")), places(player, cell, set)];
  const remove = async () => (await edit({ do: "lying", key, is_there: false })) && closeSheets();
  closeSheets();
  return sheet("Change the card", form(fields, { do: "lying", key }), button("It is not there", remove));
}

function arboretums({ players }) {
  const tile = (_, one) => one && h("button", { "aria-label": title(one.card), disabled: !live.state.may_change, onclick: () => changePlanted(one.key) }, shortName(one.card));
  const open = ({ name, grid }) => {
    const label = `${name}'s arboretum`;
    return grid.length > 0 && button(label, () => sheet(label, soft("Tap a card to change it."), laidOut(grid, 0, tile)), ".anyone");
  };
  return row(players.map(open));
}

function typeHand(name) {
  if (!name) return sheet("Whose hand?", live.match.players.map((player) => button(player.name, () => typeHand(player.name))));
  // No card is barred: if a held one is also planted, the planted one may be the misreading.
  return handPicker(name, live.match.species, playerNamed(name).hand ?? [], [], (cards) => edit({ do: "hand", player: name, cards }));
}

function hand(player, heading, verb) {
  const cards = player.hand?.length > 0 && soft(player.hand.map(title).join(", "));
  return card(h("b", {}, heading), cards, button(`${verb} ${player.name}'s hand`, () => typeHand(player.name)));
}

function discardPiles({ players }) {
  const line = ({ name, pile }) => pile.length > 0 && text(h("b", {}, `${name}: `), pile.map(title).join(", "));
  return players.some(({ pile }) => pile.length) && card(soft("Discard piles, from the top card down"), players.map(line));
}

const stillPlaying = () => button("We are still playing", () => edit({ do: "play-on" }));

export const arboretum = {
  settingUp: "Put the draw pile in the middle, and take your hands away.",
  ending: "Lay down the hands now",
  forms: { card: { fields: cardFields, usual: { kind: "planted" } } },
  opens: { hand: ({ player }) => typeHand(player), lying: ({ key }) => changePlanted(key) },
  playing: (match) => [arboretums(match), discardPiles(match)],
  revealing: (match) => [
    text("In a row, in a fan, or one species at a time. Or tap them in."),
    match.players.map((player) => hand(player, `${player.name}: ${player.laid_down} of 7 cards`, "Tap in")),
    match.players.every((player) => player.laid_down) && button("Score these hands", () => steer("score"), ".primary"),
    stillPlaying(),
  ],
  over: (match) => match.pad && [match.players.map((player) => hand(player, `${player.name}'s hand`, "Change")), arboretums(match), scorePad(match.pad), stillPlaying()],
};
