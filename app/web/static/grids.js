// An arboretum as a grid of names, and choosing a place in one.

import { h, title } from "./dom.js";
import { language, t } from "./words.js";

const TWO_WORD_TREES = ["blue-spruce", "cherry-blossom", "royal-poinciana", "tulip-poplar"];

/** One word tells the retail species apart: the last in English, and else the first. Others may share it. */
export function shortSpecies(species) {
  const words = title(species).split(" ");
  return TWO_WORD_TREES.includes(species) ? words.at(language.code === "en" ? -1 : 0) : words.join(" ");
}

export function shortName(label, sign = "") {
  const [species, value] = label.split(":");
  return [h("b", {}, value, sign), " ", h("small", {}, shortSpecies(species))];
}

/** An arboretum with a margin of free cells round it. `draw` gets each cell, and its card if it has one. */
export function laidOut(cards, margin, draw) {
  const span = (axis) => {
    const used = cards.map(({ cell }) => cell[axis]);
    return Array.from({ length: Math.max(...used) - Math.min(...used) + 1 + 2 * margin }, (_, i) => Math.min(...used) - margin + i);
  };
  const at = (cell) => draw(cell, cards.find((one) => String(one.cell) === String(cell))) || h("span");
  const grid = h(".places", { tabindex: 0 }, span(0).map((down) => span(1).map((across) => at([down, across]))));
  grid.style.gridTemplateColumns = `repeat(${span(1).length}, minmax(min-content, 1fr))`;
  return grid;
}

/** A button in each free place beside the `others`, with `own` chosen at first. */
export function places(others, own, onchange) {
  if (!others.length) return null;
  const place = (cell, taken) => {
    if (taken) return h(".taken", {}, shortName(taken.card));
    const onclick = (event) => {
      grid.querySelectorAll("button").forEach((one) => one.setAttribute("aria-pressed", one === event.currentTarget));
      onchange(cell);
    };
    const isBeside = others.some((one) => Math.abs(one.cell[0] - cell[0]) + Math.abs(one.cell[1] - cell[1]) === 1);
    return isBeside && h("button", { "aria-pressed": String(String(own) === String(cell)), "aria-label": t("Row {row}, column {column}", { row: cell[0], column: cell[1] }), onclick }, h("span", {}, t("here")));
  };
  const grid = laidOut(others, 1, place);
  return [h("b", {}, t("Where?")), grid];
}
