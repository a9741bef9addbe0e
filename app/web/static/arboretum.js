// Arboretum on the page: its forms, the arboretums and the hands.

import { button, card, choice, closeSheets, h, row, sheet, show, soft, stack, text, title } from "./dom.js";
import { changeCall, form } from "./editing.js";
import { laidOut, places, shortName } from "./grids.js";
import { live } from "./net.js";
import { scorePad } from "./pad.js";
import { cardPicker, handPicker } from "./pickers.js";
import { edit, playerNames, steer } from "./taps.js";
import { t } from "./words.js";

const playerNamed = (match, name) => match.players.find((player) => player.name === name);

const otherPlaces = (player, own, set) => places(player.grid.filter(({ cell }) => String(cell) !== String(own)), own, set("cell"));

function cardFields(match, now, set) {
  const where = stack();
  const shown = { ...now };
  const drawWhere = () => {
    const player = playerNamed(match, shown.player);
    show(where, player && shown.kind === "planted" && otherPlaces(player, shown.player === now.player ? now.cell : null, set));
  };
  const setAndDraw = (name) => (value) => {
    set(name)((shown[name] = value));
    set("cell")(undefined);
    drawWhere();
  };
  drawWhere();
  return h(
    ".stack.compact",
    {},
    cardPicker(match.species, now.card, set("card")),
    choice(t("Who played it?"), playerNames(match), now.player, setAndDraw("player")),
    choice(t("It was"), [["planted", t("Planted")], ["discarded", t("Discarded")]], now.kind, setAndDraw("kind")),
    where,
  );
}

/** A card that was seen being played is changed in its call. */
function changePlanted(match, key) {
  const move = match.rows.findLast((item) => item.details?.key === key);
  if (move) return changeCall(match, move);
  const player = match.players.find(({ grid }) => grid.some((one) => one.key === key));
  const { card: label, cell } = player.grid.find((one) => one.key === key);
  const fields = (set) => [cardPicker(match.species, label, set("card")), otherPlaces(player, cell, set)];
  const remove = async () => (await edit(match, { do: "lying", key, is_there: false })) && closeSheets();
  closeSheets();
  return sheet(t("Change the card"), form(match, fields, { do: "lying", key }), button(t("It is not there"), remove));
}

function arboretums(match) {
  const tile = (_, one) => one && h("button", { "aria-label": title(one.card), disabled: !live.state.may_change, onclick: () => changePlanted(match, one.key) }, shortName(one.card));
  const open = ({ name, grid }) => {
    const label = t("{player}'s arboretum", { player: name });
    return grid.length > 0 && button(label, () => sheet(label, soft(t("Tap a card to change it.")), laidOut(grid, 0, tile)), ".anyone");
  };
  return row(match.players.map(open));
}

function typeHand(match, name) {
  if (!name) return sheet(t("Whose hand?"), match.players.map((player) => button(player.name, () => typeHand(match, player.name))));
  return handPicker(name, match.species, playerNamed(match, name).hand ?? [], (cards) => edit(match, { do: "hand", player: name, cards }));
}

function hand(match, player, heading, label) {
  const cards = player.hand?.length > 0 && soft(player.hand.map(title).join(", "));
  return card(h("b", {}, heading), cards, button(label, () => typeHand(match, player.name)));
}

function discardPiles({ players }) {
  const line = ({ name, pile }) => pile.length > 0 && text(h("b", {}, `${name}: `), pile.map(title).join(", "));
  return players.some(({ pile }) => pile.length) && card(soft(t("Discard piles, from the top card down")), players.map(line));
}

const stillPlaying = (match) => button(t("We are still playing"), () => edit(match, { do: "play-on" }));

export const arboretum = {
  settingUp: t("Put the draw pile in the middle, and take your hands away."),
  ending: t("Lay down the hands now"),
  forms: { card: { fields: cardFields, usual: { kind: "planted" } } },
  opens: (match) => ({ hand: ({ player }) => typeHand(match, player), lying: ({ key }) => changePlanted(match, key) }),
  playing: (match) => [arboretums(match), discardPiles(match)],
  revealing: (match) => [
    text(t("In a row, in a fan, or one species at a time. Or tap them in.")),
    match.players.map((player) => hand(match, player, `${player.name}: ${t("{number} of 7 cards", { number: player.laid_down })}`, t("Tap in {player}'s hand", { player: player.name }))),
    match.players.every((player) => player.laid_down) && button(t("Score these hands"), () => steer(match, "score"), ".primary"),
    stillPlaying(match),
  ],
  over: (match) => match.pad && [match.players.map((player) => hand(match, player, t("{player}'s hand", { player: player.name }), t("Change {player}'s hand", { player: player.name }))), arboretums(match), scorePad(match.pad), stillPlaying(match)],
};
