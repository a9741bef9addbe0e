// The sheets in which players change a call, add one, or tap in a hand.

import { button, checkbox, choice, closeSheets, h, sheet, show, stack, stepper, title } from "./dom.js";
import { live } from "./net.js";
import { cardPicker, handPicker } from "./pickers.js";
import { edit } from "./taps.js";

const VERDICTS = [
  ["legal", "It was fine"],
  ["missed", "Missed the tree"],
  ["overhang", "Ground not off"],
  ["snake", "Not between two"],
  ["bee", "Touched bees"],
  ["technique", "Wrong technique"],
  ["declined", "Declined"],
];

const names = () => live.match.players.map(({ name }) => [name, name]);

const baobabCard = (now, set) => [
  choice("Who played?", names(), now.player, set("player")),
  choice("Which card?", Object.keys(live.match.reminders).map((card) => [card, title(card)]), now.card, set("card")),
  choice("What happened?", VERDICTS, now.verdict, set("verdict")),
  choice("Who takes any penalty?", [["", "The player"], ...names()], now.pays ?? "", set("pays")),
];

const baobabFall = (now, set) => [
  stepper("Cards that fell", now.count, set("count")),
  choice("Whose penalty?", [...names(), ["", "Nobody's"]], now.player, set("player")),
];

/** A player's arboretum with a button in each free place beside it. */
function places(player, own, set) {
  const taken = new Map(player.grid.map(([row, column, card]) => [`${row},${column}`, card]));
  taken.delete(String(own));
  if (!taken.size) return null;
  const span = (axis) => {
    const used = player.grid.map((cell) => cell[axis]);
    return Array.from({ length: Math.max(...used) - Math.min(...used) + 3 }, (_, i) => Math.min(...used) - 1 + i);
  };
  const place = (row, column) => {
    if (taken.has(`${row},${column}`)) return h(".taken", {}, title(taken.get(`${row},${column}`)).split(" ").slice(-2).join(" "));
    if (![[0, 1], [1, 0], [0, -1], [-1, 0]].some(([r, c]) => taken.has(`${row + r},${column + c}`))) return h("span");
    const onclick = (event) => {
      grid.querySelectorAll("button").forEach((one) => one.setAttribute("aria-pressed", one === event.currentTarget));
      set("cell")([row, column]);
    };
    return h("button", { "aria-pressed": String(String(own) === `${row},${column}`), "aria-label": `Row ${row}, column ${column}`, onclick }, h("span", {}, "here"));
  };
  const grid = h(".places", {}, span(0).map((row) => span(1).map((column) => place(row, column))));
  grid.style.gridTemplateColumns = `repeat(${span(1).length}, 1fr)`;
  return [h("b", {}, "Where?"), grid];
}

function arboretumCard(now, set) {
  const where = stack();
  const shown = { ...now };
  const drawWhere = () => {
    const player = live.match.players.find(({ name }) => name === shown.player);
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
    choice("Who played it?", names(), now.player, setAndDraw("player")),
    choice("It was", [["planted", "Planted"], ["discarded", "Discarded"]], now.kind, setAndDraw("kind")),
    where,
  ];
}

/** Each game's forms, with what a new call of each kind starts from. */
const FORMS = {
  baobab: {
    card: { label: "A card was played", fields: baobabCard, usual: { verdict: "legal" } },
    fall: { label: "Cards fell", fields: baobabFall, usual: { count: 1 } },
  },
  arboretum: { card: { fields: arboretumCard, usual: { kind: "planted" } } },
};

/** Only what is touched is added to `change` and sent, so that the rest is judged afresh. */
function form(now, change, more, canKeep) {
  const untouched = JSON.stringify(change);
  const keep = checkbox("Remember this picture of the card", false, (on) => (more = { ...more, keep: on }));
  keep.hidden = true;
  const set = (field) => (value) => {
    change[field] = value;
    keep.hidden = !(canKeep && change.card);
  };
  const save = async () => {
    const isSame = "position" in change && JSON.stringify(change) === untouched;
    if (isSame || (await edit(change, more))) closeSheets();
  };
  return [FORMS[live.match.game][change.do].fields(now, set), keep, button("Save", save, ".primary")];
}

export function changeCall({ details, position, can_keep: canKeep }, more) {
  closeSheets();
  sheet("Change the call", form(details, { do: details.do, position }, more, canKeep));
}

/** `known` says where it goes, and perhaps whose it is. */
export function addCall(known, more) {
  const kinds = FORMS[live.match.game];
  const fields = stack();
  const choose = (kind) => {
    const change = { do: kind, ...kinds[kind].usual, ...known };
    show(fields, form({ ...change }, change, more, false));
  };
  const labels = Object.entries(kinds).map(([kind, { label }]) => [kind, label]);
  choose("card");
  closeSheets();
  sheet("Add a call", labels.length > 1 && choice("What was missed?", labels, "card", choose), fields);
}

export function typeHand(name) {
  const { players, species } = live.match;
  if (!name) return sheet("Whose hand?", players.map((player) => button(player.name, () => typeHand(player.name))));
  const hand = players.find((player) => player.name === name).hand ?? [];
  // No card is barred: if a held one is also planted, the planted one may be the misreading.
  return handPicker(name, species, hand, [], (cards) => edit({ do: "hand", player: name, cards }));
}
