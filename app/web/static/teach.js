// Teaching a deck, step by step.

import { liveView, photoButtons } from "./camera.js";
import { cardGrid, deckPath } from "./decks.js";
import { button, card, checkbox, field, h, link, show, soft, stack, text, title } from "./dom.js";
import { get, post } from "./net.js";

const BAOBAB = ["foliage", "flower", "monkey", "snake", "bees", "toucan", "leopard", "bat", "chameleon"];

export function teachScreen(game, known) {
  const page = stack();
  const lesson = { name: known ?? `my-${game}`, labels: "", replace: false };
  const step = (number, words, ...children) => {
    show(page, soft(`Teaching ${title(game)}: step ${number} of 4`), h("h1", {}, words), children);
    scrollTo(0, 0);
  };
  const teach = (labels, next) => async (photo) =>
    next(await post(`${deckPath(lesson.name)}/teach`, { game, photo, labels: labels(), replace: lesson.replace }));

  function naming() {
    const input = h("input", { value: lesson.name, maxlength: 40, oninput: () => (lesson.name = input.value.trim()) });
    step(1, "Name the deck", field("Name", input), button("Next", () => lesson.name && laying(), ".primary"));
  }

  function laying() {
    const labels = h("textarea", { rows: 3, placeholder: "lilac 5, magnolia 3, olive 7", oninput: () => (lesson.labels = labels.value) }, lesson.labels);
    const how = {
      baobab: [text("One of each, face up and not touching, in this order as the picture shows them:"), h(".values.three", {}, BAOBAB.map((name) => h(".card", {}, title(name))))],
      arboretum: [text("One card of each species, in rows and not touching. Any value but 1 will do."), field("The cards, as you would read them in the picture", labels)],
    };
    step(
      2,
      "Lay out the cards",
      how[game],
      liveView(),
      known && checkbox("Forget the earlier pictures of these cards", lesson.replace, (on) => (lesson.replace = on)),
      photoButtons(teach(() => (game === "baobab" ? null : lesson.labels), checking)),
    );
  }

  async function checking(taught) {
    const deck = await get(deckPath(lesson.name));
    const again = () => {
      lesson.replace = true;
      laying();
    };
    step(
      3,
      "Check what was learned",
      text(taught.text),
      taught.warnings.length > 0 && h(".card.stack.ask", {}, taught.warnings.map((words) => text(`⚠ ${words}`))),
      cardGrid(lesson.name, deck, () => checking(taught)),
      button("They look right", deck.has_back ? done : showingBack, ".primary"),
      button("Take the picture again", again),
    );
  }

  const showingBack = () =>
    step(4, "Show the back", text("Clear the table, and lay one card face down."), liveView(), photoButtons(teach(() => "back", done)), button("Skip this", done));

  const done = () =>
    show(page, h("h1", {}, "The deck is ready"), card(text(`Treeferee now knows ${lesson.name}.`)), link("Start a game", "#/new", ".primary"), link("Check my deck", `#/check/${encodeURIComponent(lesson.name)}`));

  (known ? laying : naming)();
  return page;
}
