// The sheets in which players change a call, add one, or tap in a hand.

import { button, checkbox, choice, closeSheets, h, sheet, show, stack, stepper, title } from "./dom.js";
import { live, post } from "./net.js";
import { cardPicker, handPicker } from "./pickers.js";

const VERDICTS = [
  ["legal", "It was fine"],
  ["missed", "Missed the tree"],
  ["overhang", "Ground not off"],
  ["snake", "Not between two"],
  ["bee", "Touched bees"],
  ["technique", "Wrong technique"],
  ["declined", "Declined"],
  ["none", "No card was played"],
];

export const edit = (change) => post(`/games/${live.match.number}/edit`, change);
const names = () => live.match.players.map(({ name }) => [name, name]);

function baobabForm(now, set) {
  const payer = (name) => {
    set("pays")(name ?? "");
    set("no_fault")(name === null);
  };
  return [
    choice("Who played?", names(), now.player, set("player")),
    choice("Which card?", Object.keys(live.match.reminders).map((card) => [card, title(card)]), now.card, set("card")),
    choice("What happened?", VERDICTS, now.verdict, set("verdict")),
    stepper("Cards that fell", now.fallen ?? 0, set("fallen")),
    choice("Who takes any penalty?", [["", "The player"], ...names(), [null, "Nobody's fall"]], now.no_fault ? null : now.pays ?? "", payer),
  ];
}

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
      set("row")(row);
      set("column")(column);
    };
    return h("button", { "aria-pressed": String(String(own) === `${row},${column}`), "aria-label": `Row ${row}, column ${column}`, onclick }, h("span", {}, "here"));
  };
  const grid = h(".places", {}, span(0).map((row) => span(1).map((column) => place(row, column))));
  grid.style.gridTemplateColumns = `repeat(${span(1).length}, 1fr)`;
  return [h("b", {}, "Where?"), grid];
}

function arboretumForm(now, set) {
  const where = stack();
  const shown = { ...now };
  const drawWhere = () => {
    const player = live.match.players.find(({ name }) => name === shown.player);
    show(where, player && shown.kind === "planted" && places(player, shown.player === now.player ? now.cell : null, set));
  };
  const setAndDraw = (name) => (value) => {
    set(name)((shown[name] = value));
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

/** Only what is touched is sent, so that the rest is judged afresh. */
function editor(name, now, change, canKeep) {
  const keep = checkbox("Remember this picture of the card", false, (on) => (change.keep = on));
  keep.hidden = true;
  const set = (field) => (value) => {
    change[field] = value;
    keep.hidden = !(canKeep && change.card);
  };
  const save = async () => {
    await edit({ do: "move", ...change });
    closeSheets();
  };
  closeSheets();
  sheet(name, (live.match.game === "baobab" ? baobabForm : arboretumForm)(now, set), keep, button("Save", save, ".primary"));
}

export const changeCall = (item) => editor("Change the call", item.details, { position: item.position }, item.can_keep);

export function addCall(where) {
  const usual = live.match.game === "baobab" ? { verdict: "legal" } : { kind: "planted" };
  editor("Add a call", usual, { ...usual, ...where }, false);
}

export function typeHand(name) {
  const { players, species } = live.match;
  if (!name) return sheet("Whose hand?", players.map((player) => button(player.name, () => typeHand(player.name))));
  const planted = players.flatMap((player) => player.grid.map((cell) => cell[2]));
  const hand = players.find((player) => player.name === name).hand ?? [];
  return handPicker(name, species, hand, planted, (cards) => edit({ do: "hand", player: name, cards }));
}
