// The sheets in which a game that was read from photos is corrected.

import { photoButtons } from "./camera.js";
import { closeUps } from "./close_up.js";
import { button, choice, closeSheets, field, h, holdTaps, redraw, row, sheet, show, stack, text } from "./dom.js";
import { places } from "./grids.js";
import { get, post } from "./net.js";
import { cardPicker, handPicker } from "./pickers.js";
import { t } from "./words.js";

/** A tap names the version that it was made on. If it is refused and the game has moved on, its sheet is out of date. */
export async function send(table, path, body) {
  const closeIfOvertaken = async (error) => {
    if ((await get(`/tables/${table.number}`)).version !== table.version) {
      closeSheets();
      redraw();
    }
    throw error;
  };
  const answer = await post(`/tables/${table.number}/${path}`, { version: table.version, ...body }).catch(closeIfOvertaken);
  holdTaps();
  closeSheets();
  if (answer.is_deleted) location.replace("#/photo");
  else redraw();
}

export const change = (table, edit) => send(table, "edit", { edit });
export const cardsOf = (table, player) => table.cards.map((card, key) => ({ ...card, key })).filter(({ owner }) => owner === player);
export const asGrid = (cards) => cards.filter(({ cell }) => cell).map((card) => ({ ...card, card: card.label }));

/** With no `key` it adds a card, to `owner` and perhaps at `cell`. */
function changeCard(table, { key, owner, cell }) {
  const old = table.cards[key] ?? { owner, cell, spot: table.gaps[owner].find((gap) => String(gap.cell) === String(cell))?.spot };
  const now = { label: old.label, owner: old.owner, cell: old.cell, isHeld: key !== undefined && old.owner !== null && !old.cell };
  const where = stack();
  const others = () => asGrid(cardsOf(table, now.owner)).filter((card) => card.key !== key);
  const drawWhere = () => show(where, now.owner !== null && !now.isHeld && places(others(), now.cell, (chosen) => (now.cell = chosen)));
  const move = (name) => (value) => {
    now[name] = value;
    now.cell = now.owner === old.owner ? old.cell : null;
    drawWhere();
  };
  const save = () => {
    if (!now.label) throw new Error(t("choose a species and a value"));
    if (now.owner === null) throw new Error(t("choose whose card it is"));
    if (!now.isHeld && !now.cell && others().length) throw new Error(t("choose where it is planted"));
    return change(table, { do: "card", key, label: now.label, owner: now.owner, cell: now.isHeld ? null : (now.cell ?? [0, 0]) });
  };
  drawWhere();
  sheet(
    key === undefined ? t("Add a card") : t("Change the card"),
    closeUps(table.photos, [{ spot: old.spot }], { small: true }),
    cardPicker(table.species, old.label, (label) => (now.label = label)),
    choice(t("Whose is it?"), table.names.map((name, player) => [player, name]), now.owner, move("owner")),
    choice(t("It is"), [[false, t("Planted")], [true, t("In the hand")]], now.isHeld, move("isHeld")),
    where,
    key !== undefined && old.owner !== null && button(t("Leave it out"), () => change(table, { do: "leave-out", key })),
    button(t("Save"), save, ".primary"),
  );
}

function changeHand(table, { player }) {
  const held = cardsOf(table, player).filter(({ cell }) => !cell);
  handPicker(table.names[player], table.species, held.map(({ label }) => label), (labels) => change(table, { do: "hand", player, labels }));
}

function addPhoto(table, { player, arboretumOf }) {
  const isAHand = Number.isInteger(player);
  sheet(
    isAHand ? t("A photo of {player}'s hand", { player: table.names[player] }) : t("Add a photo"),
    text(isAHand ? t("Hold the cards up in a fan, or lay them in a row.") : t("Take another player's arboretum, or one again if cards were out of view.")),
    photoButtons((photo) => send(table, "photo", { photo, hand_of: player, arboretum_of: arboretumOf })),
  );
}

async function rename(table, { player }) {
  const earlier = (await get("/games")).games.flatMap((game) => game.players);
  const standIns = [1, 2, 3, 4].flatMap((number) => [`Player ${number}`, t("Player {number}", { number })]);
  const offered = [...new Set(earlier)].filter((name) => ![...table.names, ...standIns].includes(name)).slice(0, 6);
  const input = h("input", { value: table.names[player], maxlength: 40, onfocus: () => input.select() });
  const save = (name) => change(table, { do: "rename", player, name });
  sheet(
    t("Who is this?"),
    field(t("Name"), input),
    button(t("Save"), () => save(input.value), ".primary"),
    row(offered.map((name) => button(name, () => save(name)))),
    table.names.length > 2 && button(t("Remove this player"), () => change(table, { do: "remove-player", player }), ".danger"),
  );
}

const FORMS = { card: changeCard, hand: changeHand, photo: addPhoto, name: rename };

export const openForm = (table, form) => FORMS[form.open](table, form);
