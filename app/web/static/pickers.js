// Choosing Arboretum cards by tapping.

import { button, choice, closeSheets, h, sheet, show, soft, stack, title } from "./dom.js";
import { t } from "./words.js";

const VALUES = [1, 2, 3, 4, 5, 6, 7, 8];
const titled = (species) => species.map((name) => [name, title(name)]);

export function cardPicker(species, label, onchange) {
  const parts = label?.split(":") ?? [];
  const set = (index) => (value) => {
    parts[index] = value;
    if (parts[0] && parts[1]) onchange(parts.join(":"));
  };
  const values = choice(t("Value"), VALUES.map((value) => [value, value]), Number(parts[1]), set(1));
  values.lastChild.className = "values";
  return [choice(t("Species"), titled(species), parts[0], set(0)), values];
}

/** No card is barred: if a held one is also planted, the planted one may be the misreading. */
export function handPicker(name, species, cards, save) {
  const hand = new Set(cards);
  const values = h(".values");
  const held = stack();
  let chosen = species[0];
  function draw() {
    const value = (number) => {
      const label = `${chosen}:${number}`;
      const onclick = () => {
        hand.delete(label) || hand.add(label);
        draw();
      };
      return h("button", { "aria-pressed": String(hand.has(label)), "aria-label": title(label), onclick }, h("span", {}, number));
    };
    show(values, VALUES.map(value));
    show(held, h("b", {}, t("{number} of 7 cards", { number: hand.size })), soft([...hand].sort().map(title).join(", ") || t("Tap a species, then its values.")));
  }
  const choose = (one) => {
    chosen = one;
    draw();
  };
  const done = async () => {
    if ((await save([...hand])) !== false) closeSheets();
  };
  draw();
  closeSheets();
  sheet(t("{player}'s hand", { player: name }), choice(t("Species"), titled(species), chosen, choose), values, held, button(t("Save the hand"), done, ".primary"));
}
