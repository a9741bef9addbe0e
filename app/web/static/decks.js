// The list of decks, one deck, and checking a deck against real cards.

import { photoButtons, tableView } from "./camera.js";
import { button, card, closeSheets, confirming, field, filePicker, h, heading, link, redraw, row, screen, sentence, sheet, show, soft, stack, text, title, zoomable } from "./dom.js";
import { cardGrid, tapOn } from "./marking.js";
import { get, live, post, upload } from "./net.js";
import { teach, unfinished, wholeDeckButton } from "./teach.js";
import { t } from "./words.js";

const deckPath = (name) => `/decks/${encodeURIComponent(name)}`;

function restore() {
  const name = h("input", { maxlength: 40, placeholder: t("As the file is called") });
  const send = async (file) => {
    await upload(`/restore-deck?name=${encodeURIComponent(name.value.trim() || file.name.replace(/\.zip$/i, ""))}`, file);
    closeSheets();
    redraw();
  };
  sheet(t("Restore a backup"), field(t("A name for the deck"), name), filePicker(t("Choose the file"), ".zip,application/zip", send, ".primary"));
}

export async function decksScreen() {
  const entry = (deck) => {
    const href = `#/${deck.built_in ? "check" : "deck"}/${encodeURIComponent(deck.name)}`;
    return h(deck.built_in && !live.state.may_change ? ".card" : "a.button.call.plain", { href }, h("span", {}, h("b", {}, deck.name), h("br"), h("small", {}, deck.about)));
  };
  const [{ decks }, drafts] = await Promise.all([get("/decks"), unfinished()]);
  return screen(
    t("Decks"),
    h(".list", {}, decks.map(entry)),
    drafts.length > 0 && [heading(t("Not finished yet")), drafts],
    link(t("Teach a Baobab deck"), "#/teach/baobab", ".primary"),
    link(t("Teach another edition of Arboretum"), "#/teach/arboretum"),
    button(t("Restore a backup"), restore),
  );
}

function inTheGame(name, { text: words, is_behind: isBehind }) {
  return h(".notice", {}, h("span", {}, words), isBehind && button(t("Use this one"), () => post(`${deckPath(name)}/pass-on`).then(redraw)));
}

export async function deckScreen(name) {
  const deck = await get(deckPath(name)).catch((error) => ({ error }));
  if (deck.error) return screen(name, h("p.error", {}, sentence(deck.error.message)), link(t("Decks"), "#/decks", ".primary"));
  const remove = confirming(t("Remove the deck"), t("Remove {deck} for good? Past games keep their own copy.", { deck: name }), async () => {
    await tapOn(`${deckPath(name)}/remove`, deck.state);
    location.replace("#/decks"); // so that Back does not lead to the deck that has gone
  });
  if (deck.damage) return screen(name, h("p.error", {}, sentence(deck.damage)), remove);
  const more = (card) => teach({ name, adding: true }, card);
  return screen(
    name,
    deck.flaws.length > 0 && h(".card.stack.ask", {}, h("b", {}, t("This deck is not ready for a game.")), deck.flaws.map((flaw) => text(`⚠ ${sentence(flaw.text)}`))),
    deck.in_game && inTheGame(name, deck.in_game),
    cardGrid({ path: deckPath(name), state: deck.state, names: deck.names, changed: redraw, again: more }, deck.cards, deck.flaws.flatMap((flaw) => flaw.files)),
    link(t("Check my deck"), `#/check/${encodeURIComponent(name)}`, ".primary"),
    deck.game === "baobab" && wholeDeckButton(name),
    row(button(t("Teach more"), () => more()), link(t("Back it up"), `/api${deckPath(name)}/backup`)),
    soft(t("A backup holds pictures of the publisher's art, so keep it for yourself.")),
    remove,
  );
}

export function checkScreen(name) {
  const result = stack();
  const check = async (photo) => {
    const seen = await post(`${deckPath(name)}/check`, { photo });
    const names = Object.entries(seen.labels).map(([label, count]) => title(label) + (count > 1 ? ` ×${count}` : ""));
    show(
      result,
      card(
        h("p.big", {}, `${seen.found && seen.sure === seen.found ? "✓" : "⚠"} ${t("Sure of {sure} of {found} cards.", seen)}`),
        soft(names.join(", ")),
        seen.sure < seen.found && text(t("Those marked ? in the picture need better light, or teaching again.")),
      ),
      zoomable(`/api/drawn/${seen.picture}`, t("What was read")),
    ).scrollIntoView();
  };
  return screen(t("Check my deck"), text(t("Spread some cards face up, not touching.")), tableView(), photoButtons(check), result);
}
