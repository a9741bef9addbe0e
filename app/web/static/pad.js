// Arboretum's score pad, with each path drawn.

import { card, h, heading, soft, stack, svg, text, title } from "./dom.js";
import { shortSpecies } from "./grids.js";
import { t } from "./words.js";

const [WIDTH, HEIGHT, GAP] = [54, 62, 16];
const LETTERS_A_CARD = 9; // more are set closer together
const LETTERS_A_PAD = 16; // the names share them, and with more they are set upright

function arrow([x1, y1], [x2, y2]) {
  const [dx, dy] = [Math.sign(x2 - x1), Math.sign(y2 - y1)];
  const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
  const head = [[x + 12 * dx, y + 12 * dy], [x - 9 * dy, y + 9 * dx], [x + 9 * dy, y - 9 * dx]];
  return [svg("line", { x1: x - 12 * dx, y1: y - 12 * dy, x2: x, y2: y }), svg("polygon", { points: head.join(" ") })];
}

function drawnPath(grid, path) {
  const middles = new Map();
  const tile = (label, row, column) => {
    const [x, y] = [2 + column * (WIDTH + GAP), 2 + row * (HEIGHT + GAP)];
    const [species, value] = label.split(":");
    const name = shortSpecies(species);
    const squeezed = name.length > LETTERS_A_CARD && { textLength: WIDTH - 4, lengthAdjust: "spacingAndGlyphs" };
    middles.set(label, [x + WIDTH / 2, y + HEIGHT / 2]);
    return svg(
      "g",
      { class: path.cards.includes(label) ? "on" : "off", transform: `translate(${x} ${y})` },
      svg("rect", { width: WIDTH, height: HEIGHT, rx: 6 }),
      svg("text", { class: "value", x: WIDTH / 2, y: 32 }, value),
      svg("text", { x: WIDTH / 2, y: 49, ...squeezed }, name),
    );
  };
  const tiles = grid.map((labels, row) => labels.map((label, column) => label && tile(label, row, column)));
  const arrows = path.cards.slice(1).map((label, i) => arrow(middles.get(path.cards[i]), middles.get(label)));
  const viewBox = `0 0 ${grid[0].length * (WIDTH + GAP) - GAP + 4} ${grid.length * (HEIGHT + GAP) - GAP + 4}`;
  return svg("svg", { class: "path", viewBox, width: 1.3 * grid[0].length * (WIDTH + GAP), role: "img", "aria-label": path.cards.map(title).join(", ") }, tiles, arrows);
}

const counts = (player, species) => player.paths[species] && (player.rights?.includes(species) ?? true);

function points(player, species) {
  const path = player.paths[species];
  if (!path) return "–";
  return counts(player, species) ? path.points : `(${path.points})`;
}

function reasons(pad, species) {
  const scored = (player) => {
    const path = player.paths[species];
    const own = { player: player.name, points: path.points };
    return [text(h("b", {}, pad.winners ? t("{player} scores {points}", own) : t("{player} has {points}", own), ": "), `${path.text}.`), drawnPath(player.grid, path)];
  };
  return card(h("b.big", {}, title(species)), pad.rights_text && text(pad.rights_text[species]), pad.players.filter((player) => counts(player, species)).map(scored));
}

export function scorePad(pad) {
  const line = (name, cell) => h("tr", {}, h("th", { scope: "row" }, name), pad.players.map((player) => h("td", {}, cell(player))));
  const withPaths = pad.species.filter((species) => pad.players.some((player) => player.paths[species]));
  const isCrowded = pad.players.some(({ name }) => name.length > LETTERS_A_PAD / pad.players.length);
  return stack(
    heading(t("Score pad")),
    h(
      isCrowded ? "table.pad.crowded" : "table.pad",
      {},
      h("thead", {}, h("tr", {}, h("th", {}, t("Species")), pad.players.map((player) => h("th", {}, h("span", {}, player.name))))),
      h("tbody", {}, pad.species.map((species) => line(title(species), (player) => points(player, species)))),
      pad.winners && h("tfoot", {}, line(t("Total"), (player) => player.total)),
    ),
    pad.winners && soft(t("Points in brackets do not count: another player has the right to that species.")),
    withPaths.map((species) => reasons(pad, species)),
  );
}
