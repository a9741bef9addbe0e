// How to play each game, and a picture of each Baobab card's rule.

import { card, h, link, screen, svg, text, title } from "./dom.js";
import { t } from "./words.js";

const shape = (name, kind, attributes) => svg(name, { class: kind, ...attributes });
const line = (kind, d) => shape("path", kind, { d });

// The tree is seen from the side: a tin, and cards as bars. The card that is being played is amber.
const tree = () => [line("tin", "M47 58h26l3 30H44z"), line("leaf", "M36 55h34"), line("leaf", "M50 49h34")];
const arrow = (d, x, y, turn) => [line("way", d), shape("path", "head", { d: "M-5 -6L0 1L5 -6", transform: `translate(${x} ${y}) rotate(${turn})` })];
const laid = () => [line("played", "M44 20h32"), arrow("M60 27v14", 60, 41, 0)];
const hanging = () => [line("played", "M68 43h20"), line("ground", "M90 43h10"), line("way", "M86 36v50")];
const bee = (x) => [shape("ellipse", "wing", { cx: x, cy: 33, rx: 3, ry: 4 }), shape("ellipse", "bee", { cx: x, cy: 39, rx: 6, ry: 4 }), line("stripe", `M${x - 2} 36v6M${x + 2} 36v6`)];
const RULES = {
  foliage: laid,
  flower: hanging,
  monkey: hanging,
  snake: () => [line("leaf", "M50 37h34"), line("played", "M68 43h20"), line("ground", "M90 43h10"), arrow("M117 43h-11", 106, 43, 90)],
  bees: () => [line("played", "M48 44h32"), bee(55), bee(72)],
  toucan: () => [line("played", "M4 36l20 -6"), arrow("M28 26Q52 8 64 40", 64, 41, -15)],
  leopard: () => [line("played", "M48 6h32"), arrow("M56 13v27", 56, 41, 0), arrow("M72 13v27", 72, 41, 0)],
  bat: () => [line("eye", "M6 16q8 9 16 0M26 16q8 9 16 0M10 21l-2 4M18 21l2 4M30 21l-2 4M38 21l2 4"), line("played", "M54 16h32"), arrow("M68 23v17", 68, 41, 0)],
  chameleon: () => [line("played", "M44 12h32"), line("eye", "M52 26h16M52 34h16")],
};

export const rulePicture = (rule) => svg("svg", { class: "rule", viewBox: "0 0 120 92", "aria-hidden": "true" }, tree(), RULES[rule]());

/** The card that has been turned up, for a learner. */
export const inHand = ({ in_hand: held }) => held && h(".card.lesson", {}, rulePicture(held.rule), h("p.big", {}, held.text));

const lesson = (picture, ...words) => h(".card.lesson", {}, picture, h("p", {}, words));

function baobab() {
  const cards = {
    foliage: t("Put it anywhere on the tree."),
    flower: t("Let its ground hang over the edge."),
    monkey: t("Let its ground hang over the edge."),
    snake: t("Slide it between two cards, with its ground sticking out."),
    bees: t("While a bee shows, only foliage and flowers may touch this card."),
    toucan: t("Throw it from a foot away."),
    leopard: t("Slam it down from a foot above."),
    bat: t("Shut your eyes, and drop it."),
    chameleon: t("It follows the rule of the card before it."),
  };
  return [
    card(
      text(t("Share the cards out, face down, and stand the tin in the middle.")),
      text(t("On your turn, take one, two or three cards, and play them one by one.")),
      text(t("A card that falls, or that you cannot play, goes face up on your own penalty pile.")),
      text(t("A card's ground is the patch of earth in its picture.")),
      text(t("The game ends when someone has no cards left to take. Whoever has the fewest in both piles wins.")),
    ),
    Object.entries(cards).map(([name, rule]) => lesson(rulePicture(name), h("b", {}, `${title(name)}. `), rule)),
  ];
}

/** Each of `cards` is a column, a row, a value and a colour's class. */
function trees(cards) {
  const one = ([column, row, value, kind]) => {
    const [x, y] = [6 + 28 * column, 4 + 43 * row];
    return [shape("rect", kind, { x, y, width: 24, height: 38, rx: 3 }), svg("text", { x: x + 12, y: y + 26 }, value)];
  };
  return svg("svg", { class: "rule", viewBox: "0 0 120 92", "aria-hidden": "true" }, cards.map(one));
}

const arboretum = () => [
  lesson(trees([[0.5, 0.5, "", "back"], [1.5, 0.5, "", "back"], [2.7, 0.5, "5", "red"]]), t("Everyone holds seven cards, and keeps them secret. On your turn, draw two: from the draw pile, or from the top of any discard pile.")),
  lesson(trees([[1, 0, "2", "green"], [2, 0, "3", "red"], [1, 1, "+", "free"]]), t("Plant one beside another of yours. Then discard one on your own pile. The game ends after the turn in which the draw pile runs out.")),
  lesson(trees([[0, 0, "2", "green"], [1, 0, "3", "red"], [1, 1, "5", "red"], [2, 1, "7", "green"]]), t("A path climbs from card to card, and begins and ends with the same species. Each card is a point, or two in a path of four or more that is all one species. Starting on a 1 adds one, and ending on an 8 adds two.")),
  lesson(trees([[0.5, 0.5, "8", "green"], [2.5, 0.5, "1", "green"]]), t("You score a species only if your hand holds the highest sum of it. An 8 counts nothing if another player holds the 1. Most points wins.")),
];

export const howScreen = (game) => screen(t("How to play {game}", { game: title(game === "arboretum" ? game : "baobab") }), game === "arboretum" ? arboretum() : baobab(), link(t("Home"), "#/", ".primary"));
