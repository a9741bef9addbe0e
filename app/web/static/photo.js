// Scoring a finished table of Arboretum from one photo.

import { photoButtons } from "./camera.js";
import { button, choice, closeSheets, h, row, screen, sheet, show, stack, stepper, text, zoomable } from "./dom.js";
import { get, post } from "./net.js";
import { scorePad } from "./pad.js";
import { cardPicker, handPicker } from "./pickers.js";

export async function photoScreen() {
  const decks = (await get("/decks")).decks.filter((deck) => deck.game === "arboretum").map((deck) => deck.name);
  const page = stack();
  let request = { deck: decks[0] };

  async function score(changes) {
    const scored = await post("/score", { ...request, ...changes });
    request = { ...request, ...changes, photo: scored.photo };
    const { pad, species } = scored;
    const planted = pad.players.flatMap((player) => player.grid.flat());
    const typeHand = (player, seat) => () =>
      handPicker(player.name, species, player.hand ?? [], planted, (cards) => score({ hands: pad.players.map((_, i) => (i === seat ? cards.join(" ") : request.hands[i] ?? "")) }));
    show(
      page,
      pad.winners ? h(".card.winner", {}, pad.text) : text(pad.text),
      zoomable(`/api/drawn/${scored.picture}`, "What was read"),
      pad.questions.length > 0 && h(".card.stack.ask", {}, h("b", {}, "Please check"), pad.questions.map((words) => text(words))),
      row(pad.players.map((player, seat) => button(`Tap in ${player.name}'s hand`, typeHand(player, seat)))),
      button("Correct a card", () => correct(scored)),
      scorePad(pad),
    );
  }

  function correct({ species, cards }) {
    const fix = { number: 1, label: null };
    const save = (label) => async () => {
      if (!label()) throw new Error("choose a species and a value");
      await score({ fixes: [...request.fixes, `${fix.number}=${label()}`] });
      closeSheets();
    };
    sheet(
      "Correct a card",
      stepper("Its number in the picture", 1, (number) => (fix.number = number), cards.length),
      cardPicker(species, null, (label) => (fix.label = label)),
      button("Save", save(() => fix.label), ".primary"),
      button("It is not a card", save(() => "none")),
    );
  }

  show(
    page,
    text("Get every arboretum in. Lay each hand behind its arboretum, in a row or a fan, or tap the hands in afterwards."),
    decks.length > 1 && choice("Deck", decks.map((name) => [name, name]), request.deck, (deck) => (request.deck = deck)),
    photoButtons((photo) => score({ photo, hands: [], fixes: [] })),
  );
  return screen("Score a photo", page);
}
