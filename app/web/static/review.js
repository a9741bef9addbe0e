// A finished game, move by move, and what decided it.

import { card, clock, h, heading, link, screen, show, soft, stack, svg, text, title, zoomable } from "./dom.js";
import { laidOut, shortName } from "./grids.js";
import { get } from "./net.js";
import { replay } from "./replay.js";
import { t } from "./words.js";

const [WIDTH, HEIGHT, MARGIN] = [340, 170, 26];
const DASHES = ["", "8 4", "2 4", "10 3 2 3"]; // so that the lines differ without colour too

const line = (player, points) => svg("polyline", { class: `line-${player}`, "stroke-dasharray": DASHES[player], points });

function graph({ steps, names, graphed }, at) {
  const every = steps.flatMap((step) => step.scores);
  const [least, most] = [Math.min(...every), Math.max(...every, Math.min(...every) + 1)];
  const x = (index) => MARGIN + ((WIDTH - MARGIN - 6) * index) / Math.max(steps.length - 1, 1);
  const y = (score) => 8 + ((HEIGHT - 16) * (most - score)) / (most - least);
  const level = (score) => [svg("line", { x1: MARGIN, x2: WIDTH, y1: y(score), y2: y(score) }), svg("text", { x: MARGIN - 4, y: y(score) + 4 }, String(score))];
  const key = (name, player) => h("span", {}, svg("svg", { viewBox: "0 0 34 8", width: 34, "aria-hidden": "true" }, line(player, "0,4 34,4")), `${name}: ${steps[at].scores[player]}`);
  return h(
    "figure.graph",
    {},
    svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": graphed },
      [least, most].map(level),
      svg("line", { class: "now", x1: x(at), x2: x(at), y1: 0, y2: HEIGHT }),
      names.map((_, player) => line(player, steps.map((step, index) => `${x(index)},${y(step.scores[player])}`).join(" "))),
    ),
    h(".key", {}, names.map(key)),
    soft(graphed),
  );
}

const filmed = (number, position) => [zoomable(`/api/games/${number}/pictures/${position}/after`, t("After")), replay(number, position)];

function moves(number, review) {
  const { steps, names } = review;
  const [drawn, said, table] = [stack(), h("p.big", { "aria-live": "polite" }), stack()];
  const slider = h("input", { type: "range", min: 0, max: steps.length - 1, value: 0, "aria-label": t("Move"), oninput: () => go(0) });
  function go(by) {
    slider.value = Number(slider.value) + by;
    const step = steps[slider.value];
    const tile = (_, one) => one && h(one.card === step.card ? ".taken.latest" : ".taken", {}, shortName(one.card));
    show(drawn, graph(review, Number(slider.value)));
    show(said, h("small", {}, `${clock(step.t)} `), step.text);
    show(table, step.grids ? step.grids.map((grid, player) => grid.length > 0 && [h("b", {}, names[player]), laidOut(grid, 0, tile)]) : step.pictures !== null && filmed(number, step.pictures));
  }
  go(0);
  const control = (name, by) => h("button", { onclick: () => go(by) }, name);
  return [drawn, slider, h(".row.tight", {}, control(t("Previous"), -1), control(t("Next"), 1)), said, table];
}

function analysis({ name, stakes, misses }) {
  const species = ([one, { won, lost, denied }]) => h("tr", {}, h("th", { scope: "row" }, title(one)), [won, lost, denied].map((points) => h("td", {}, points || "–")));
  const head = h("tr", {}, [t("Species"), t("Won"), t("Lost"), t("Denied")].map((words) => h("th", {}, words)));
  return card(h("h3", {}, name), h("table.even", {}, h("thead", {}, head), h("tbody", {}, Object.entries(stakes).map(species))), misses.map((miss) => text(miss)));
}

export async function reviewScreen(number) {
  const review = await get(`/games/${Number(number)}/review`);
  return screen(
    t("Review"),
    text(review.result),
    review.steps.length > 0 && moves(Number(number), review),
    review.analysis && [
      heading(t("What decided it")),
      soft(t("Lost: a path without the right to score it. Denied: what the others would have scored but for the cards in this hand. Each near miss supposes that everything else was played the same.")),
      review.analysis.map(analysis),
    ],
    link(t("Back to the result"), `#/game/${Number(number)}`),
  );
}
