// Teaching a deck, step by step. Photos go into a draft, and only "They look right" changes the deck.

import { photoButtons, tableView } from "./camera.js";
import { button, card, checkbox, closeSheets, field, h, link, row, screen, sheet, show, soft, stack, text, title } from "./dom.js";
import { cardGrid } from "./marking.js";
import { get, post } from "./net.js";
import { plural, t } from "./words.js";

/** Begins a draft of a deck, and goes to it. With `card`, that one card is taught again. */
export async function teach(deck, card) {
  const { draft } = await post("/drafts", deck);
  location.hash = ["#/draft", ...(card ? [draft, card.label, card.file] : [draft]).map(encodeURIComponent)].join("/");
}

export async function teachScreen(game) {
  const { decks, free_names: freeNames } = await get("/decks");
  const input = h("input", { value: freeNames[game], maxlength: 40, autocapitalize: "off" });
  const next = () => {
    const name = input.value.trim();
    if (!decks.some((deck) => deck.name === name && deck.game === game && !deck.built_in)) return teach({ name, game });
    sheet(
      t("You have a deck called {deck}", { deck: name }),
      text(t("Its pictures stay as they are until you have checked the new ones.")),
      button(t("Add to that deck"), () => teach({ name, game, adding: true })),
      button(t("Choose another name"), closeSheets, ".primary"),
    );
  };
  return stack(soft(t("Teaching {deck}", { deck: title(game) })), screen(t("Name the deck"), field(t("Name"), input), button(t("Next"), next, ".primary")));
}

function layoutHelp(draft, typed) {
  if (draft.names && !typed.some) {
    const order = draft.names.slice(0, 9).map((name, index) => h(".card", {}, h("small", {}, index + 1), h("br"), title(name)));
    return [text(t("One of each, face up and not touching, in rows as the picture shows them:")), h(".values.three", {}, order)];
  }
  const example = { arboretum: t("lilac 5, magnolia 3, olive 7"), baobab: t("monkey, bat") }[draft.game];
  const labels = h("textarea", { rows: 3, placeholder: example, autocapitalize: "off", oninput: () => (typed.labels = labels.value) }, typed.labels);
  return [
    text(draft.game === "arboretum" ? t("One card of each species, in rows and not touching. Any value but 1 will do.") : t("Face up, in rows and not touching.")),
    field(t("The cards, row by row from the top left"), labels),
  ];
}

function whatChanges({ adding, name, kept, forgotten }) {
  const stay = kept > 0 ? plural("{count} earlier picture of {deck} will stay.", "{count} earlier pictures of {deck} will stay.", kept, { deck: name }) : "";
  const go = forgotten > 0 ? plural("{count} earlier picture will be forgotten, with any corrections.", "{count} earlier pictures will be forgotten, with any corrections.", forgotten) : "";
  return adding && text(`${stay} ${go}`);
}

export async function draftScreen(key, label, file) {
  const path = `/drafts/${encodeURIComponent(key)}`;
  const page = stack();
  let draft = await get(path);
  const typed = { labels: "", some: false, replacing: false }; // `some`: not the game's usual set of cards
  const step = (words, ...children) => show(page, soft(t("Teaching {deck}", { deck: draft.name })), h("h1", {}, words), children);
  const go = (next) => {
    closeSheets();
    next();
    scrollTo(0, 0);
  };
  const send = (action, next, body) => async (photo) => {
    draft = await post(`${path}/${action}`, { photo, ...body?.() });
    go(next);
  };
  const leave = () => (draft.cards.length ? button(t("Back to the cards"), () => go(checking)) : link(t("Cancel"), "#/decks"));

  function laying() {
    const other = () => {
      typed.some = !typed.some;
      laying();
    };
    step(
      t("Lay out the cards"),
      layoutHelp(draft, typed),
      tableView(),
      draft.adding && checkbox(t("Forget the earlier pictures of these cards"), typed.replacing, (on) => (typed.replacing = on)),
      photoButtons(send("photo", checking, () => ({ labels: draft.names && !typed.some ? null : typed.labels, replacing: typed.replacing }))),
      draft.names && button(typed.some ? t("Teach all nine") : t("Teach only some"), other),
      leave(),
    );
  }

  const oneCard = (card) =>
    step(
      t("Show the {card}", { card: title(card.label) }),
      text(card.label === "back" ? t("Clear the table, and lay one card face down.") : t("Clear the table, and lay that one card face up.")),
      tableView(),
      photoButtons(send("photo", checking, () => ({ labels: card.label, instead_of: card.file }))),
      leave(),
    );

  const showingBack = () =>
    step(t("Show the back"), text(t("Clear the table, and lay one card face down.")), tableView(), photoButtons(send("photo", checking, () => ({ labels: "back" }))), button(t("Skip this"), () => go(done)));

  function retake() {
    const { labels, instead_of: earlier } = draft.last;
    if (earlier) return send("undo-photo", () => oneCard({ label: labels, file: earlier }))();
    if (labels === "back" && draft.photos === 1) return send("undo-photo", showingBack)();
    Object.assign(typed, { labels: labels ?? "", some: labels !== null });
    return send("undo-photo", laying)();
  }

  function keep() {
    const kept = send("keep", () => (draft.game && !draft.has_back ? showingBack() : done()));
    if (!draft.doubts.some((doubt) => doubt.grave)) return kept();
    sheet(t("Are you sure?"), text(t("Some cards seem to show another value than their name says. If so, games will be scored wrongly.")), button(t("Look again"), closeSheets, ".primary"), button(t("Keep them as they are"), kept));
  }

  function checking() {
    const changed = (now) => {
      draft = now;
      checking();
    };
    step(
      t("Check what was learned"),
      text(plural("Found {count} card. Nothing is saved yet.", "Found {count} cards. Nothing is saved yet.", draft.cards.length)),
      draft.doubts.length > 0 && h(".card.stack.ask", {}, draft.doubts.map((doubt) => text(`⚠ ${doubt.text}`))),
      cardGrid({ path, names: draft.names, changed, again: (card) => go(() => oneCard(card)) }, draft.cards, draft.doubts.flatMap((doubt) => doubt.files)),
      draft.last.has_columns &&
        card(
          text(draft.last.in_columns ? t("The names were given out down the columns.") : t("The names were given out row by row, from the top left.")),
          button(draft.last.in_columns ? t("I laid them in rows") : t("I laid them in columns"), send("turn-order", checking)),
        ),
      whatChanges(draft),
      draft.cards.length > 0 && button(t("They look right"), keep, ".primary"),
      row(button(t("Take the picture again"), retake), button(t("Add another picture"), () => go(another))),
      link(t("Cancel"), "#/decks"),
    );
  }

  function another() {
    Object.assign(typed, { labels: "", some: true });
    laying();
  }

  function done() {
    const name = encodeURIComponent(draft.name);
    history.replaceState(null, "", `#/deck/${name}`); // a reload shows the deck, not an empty draft
    show(
      page,
      h("h1", {}, draft.lacks.length ? t("The deck is saved") : t("The deck is ready")),
      card(text(draft.lacks.length ? t("Before a game, Treeferee must still see: {cards}.", { cards: draft.lacks.map(title).join(", ") }) : t("Treeferee now knows {deck}.", { deck: draft.name }))),
      draft.lacks.length ? button(t("Teach more"), () => teach({ name: draft.name, adding: true }), ".primary") : draft.game && link(t("Start a game"), `#/new/${draft.game}/${name}`, ".primary"),
      link(t("Check my deck"), `#/check/${name}`),
    );
  }

  if (draft.photos) checking();
  else if (file) oneCard({ label, file });
  else laying();
  return page;
}
