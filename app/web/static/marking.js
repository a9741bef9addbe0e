// Taught cards, and correcting the name, the ground part or the bees of one.

import { button, closeSheets, confirming, field, h, redraw, row, sheet, show, soft, svg, text, title } from "./dom.js";
import { live, post } from "./net.js";
import { t } from "./words.js";

const MARGIN = 0.125; // of table, round the card in its picture
const BEE_RADIUS = 0.08;
const percent = (numbers) => numbers.map((share) => (100 * share).toFixed(1)).join(",");

/** Posts a tap with the `state` in which a deck or a draft was shown. If that is past, the screen is drawn anew. */
export async function tapOn(path, state, body) {
  try {
    return await post(path, { ...body, state });
  } catch (error) {
    if (error.stale) {
      closeSheets();
      redraw();
    }
    throw error;
  }
}

const shapes = (card) => [
  card.ground && svg("polygon", { class: "ground", points: card.ground.join(" ") }),
  card.bees.map((bee) => svg("polygon", { class: "bee", points: bee.join(" ") })),
];

function markedCard(deck, card) {
  const viewBox = `${-MARGIN} ${-MARGIN} ${1 + 2 * MARGIN} ${1 + 2 * MARGIN}`;
  return h(".marked", {}, h("img", { src: `/api${deck}/cards/${card.file}`, alt: "", loading: "lazy", draggable: "false" }), svg("svg", { viewBox, preserveAspectRatio: "none" }, shapes(card)));
}

function circleOf(points) {
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  return [x, y, points.reduce((sum, point) => sum + Math.hypot(point[0] - x, point[1] - y), 0) / points.length];
}

function touchable(picture, card) {
  const at = (event) => {
    const box = picture.getBoundingClientRect();
    const shares = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    return shares.map((share) => Math.min(1, Math.max(0, share)) * (1 + 2 * MARGIN) - MARGIN);
  };
  const draw = () => show(picture.querySelector("svg"), shapes(card));
  const tapBee = ([x, y]) => {
    const others = card.bees.filter((bee) => {
      const [beeX, beeY, radius] = circleOf(bee);
      return Math.hypot(beeX - x, beeY - y) > radius;
    });
    const ring = Array.from({ length: 16 }, (_, i) => [x + BEE_RADIUS * Math.cos((i * Math.PI) / 8), y + BEE_RADIUS * Math.sin((i * Math.PI) / 8)]);
    card.bees = others.length < card.bees.length ? others : [...others, ring];
  };
  picture.classList.add("drawing");
  picture.addEventListener("pointerdown", (event) => {
    picture.setPointerCapture(event.pointerId);
    if (card.grounded) card.ground = [at(event)];
    else tapBee(at(event));
    draw();
  });
  picture.addEventListener("pointermove", (event) => {
    if (!card.grounded || !picture.hasPointerCapture(event.pointerId)) return;
    const [[x, y], [lastX, lastY]] = [at(event), card.ground.at(-1)];
    if (Math.hypot(x - lastX, y - lastY) > 0.03 && card.ground.length < 300) card.ground.push([x, y]);
    draw();
  });
}

function naming(card, names, send) {
  if (names) {
    const other = (name) => Object.assign(button(name === "back" ? t("Face down") : title(name), () => send({ rename: name })), { disabled: name === card.label });
    return row(names.map(other));
  }
  const input = h("input", { value: card.label.replace(/:(\d)$/, " $1"), maxlength: 80, autocapitalize: "off" });
  return [field(t("Name"), input), button(t("Save the name"), () => send({ rename: input.value }), ".primary")];
}

/**
 * `owner` is a deck or a draft: its `path` and `state`, the `names` that its cards can have, `changed`, which
 * is given the answer to a correction, and `again`, which teaches one card anew. It may have `copies` of each picture.
 */
function openCard(owner, taught) {
  const card = structuredClone(taught);
  const picture = markedCard(owner.path, card);
  const markable = live.state.may_change && (card.grounded || (owner.names && card.label === "bees"));
  const send = async (correction) => {
    await owner.changed(await tapOn(`${owner.path}/cards/${card.file}`, owner.state, { label: card.label, ...correction }));
    closeSheets();
  };
  const save = () => {
    if (card.grounded && !(card.ground?.length > 2)) throw new Error(t("draw a loop round the part first"));
    return send(card.grounded ? { ground: percent(card.ground.flat()) } : { bees: card.bees.map((bee) => percent(circleOf(bee))) });
  };
  const rename = () => sheet(t("Which card is it?"), h(".small-card", {}, markedCard(owner.path, { ...card, ground: null, bees: [] })), naming(card, owner.names, send));
  if (markable) touchable(picture, card);
  sheet(
    title(card.label),
    markable && text(card.grounded ? t("Draw with a finger round the part that must hang off the tree.") : t("Tap each bee. Tap a mark to take it away.")),
    h(markable ? "div" : ".small-card", {}, picture),
    markable && button(t("Save the marks"), save, ".primary"),
    row(button(t("Correct the name"), rename), button(t("Teach this card again"), () => owner.again(card))),
    confirming(t("Remove this picture"), t("You can teach the card again afterwards."), () => send({ remove: true })),
  );
}

/** The cards of a deck or a draft. Those whose files are `doubted` stand out. */
export function cardGrid(owner, cards, doubted = []) {
  const tile = (card) => {
    const doubt = doubted.includes(card.file);
    return h(doubt ? "button.ask" : "button", { onclick: () => openCard(owner, card) }, markedCard(owner.path, card), `${doubt ? "⚠ " : ""}${title(card.label)}${owner.copies?.[card.file] > 1 ? ` ×${owner.copies[card.file]}` : ""}`);
  };
  return [
    cards.some((card) => card.ground || card.bees.length) && soft(t("A solid line shows the part that must hang off the tree, and a dashed line each bee.")),
    live.state.may_change && soft(t("Tap a card to correct it.")),
    h(".cards", {}, cards.map(tile)),
  ];
}
