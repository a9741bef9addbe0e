// A rehearsal: a few moves that show whether the table is ready for a game.

import { tableView, whileShown } from "./camera.js";
import { button, card, h, link, screen, show, soft, stack, text, title } from "./dom.js";
import { get, post } from "./net.js";
import { t } from "./words.js";

const address = (game, deck) => `#/rehearsal/${game}/${encodeURIComponent(deck)}`;

export const offerRehearsal = (game, deck) =>
  card(text(t("You have not played with this deck yet. In two minutes, a rehearsal shows whether Treeferee can follow your table.")), link(t("Rehearse first"), address(game, deck)));

async function chooseDeck() {
  const decks = (await get("/decks")).decks.filter((deck) => deck.game && deck.ready !== false);
  return screen(t("Rehearsal"), text(t("Which cards?")), decks.map((deck) => link(`${title(deck.game)}: ${deck.name}`, address(deck.game, deck.name))));
}

export async function rehearsalScreen(game, deck) {
  if (!deck) return chooseDeck();
  const [words, actions] = [h(".card.stack", { role: "status" }), stack()];
  const begin = (label, kind) => button(label, () => post("/rehearsal", { game, deck }).then(follow), kind);
  const places = { mark: [t("Open the deck"), `#/deck/${encodeURIComponent(deck)}`], deck: [t("Decks"), "#/decks"], light: [t("Camera"), "#/camera"], mount: [t("Camera"), "#/camera"] };
  let shown = null;
  async function follow() {
    const { rehearsal } = await get("/rehearsal").catch(() => ({ rehearsal: undefined }));
    // How an earlier one ended says nothing of this deck.
    const now = rehearsal?.is_over && !shown?.startsWith("{") ? null : rehearsal;
    if (now === undefined || JSON.stringify(now) === shown) return;
    shown = JSON.stringify(now);
    if (!now) {
      show(words, text(t("Treeferee asks for a few moves aloud, and checks that it sees each one. Nothing is kept.")));
      show(actions, begin(t("Begin"), ".primary"));
    } else if (!now.is_over) {
      show(words, now.step > 0 && soft(t("Step {step} of {steps}", now)), h("p.big", {}, now.text));
      show(actions, button(t("Stop"), () => post("/stop-exercise").then(follow)));
    } else {
      show(words, h("p.big", {}, `${now.cause ? "⚠" : "✓"} ${now.text}`));
      const next = now.cause ? places[now.cause] : [t("Start a game"), `#/new/${game}/${encodeURIComponent(deck)}`];
      show(actions, next && link(...next, ".primary"), begin(t("Rehearse again")));
    }
  }
  await follow();
  return screen(t("Rehearsal"), whileShown(words, 400, follow), actions, tableView());
}
