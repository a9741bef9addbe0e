// Teaching a deck, step by step. Photos go into a draft, and only "They look right" changes the deck.

import { photoButtons, tableView } from "./camera.js";
import { button, card, checkbox, closeSheets, field, h, link, row, screen, sheet, show, soft, stack, text, title } from "./dom.js";
import { cardGrid } from "./marking.js";
import { get, post } from "./net.js";

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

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
      `You have a deck called ${name}`,
      text("Its pictures stay as they are until you have checked the new ones."),
      button("Add to that deck", () => teach({ name, game, adding: true })),
      button("Choose another name", closeSheets, ".primary"),
    );
  };
  return stack(soft(`Teaching ${title(game)}`), screen("Name the deck", field("Name", input), button("Next", next, ".primary")));
}

function layoutHelp(draft, typed) {
  if (draft.names && !typed.some) {
    const order = draft.names.slice(0, 9).map((name, index) => h(".card", {}, h("small", {}, index + 1), h("br"), title(name)));
    return [text("One of each, face up and not touching, in rows as the picture shows them:"), h(".values.three", {}, order)];
  }
  const example = { arboretum: "lilac 5, magnolia 3, olive 7", baobab: "monkey, bat" }[draft.game];
  const labels = h("textarea", { rows: 3, placeholder: example, autocapitalize: "off", oninput: () => (typed.labels = labels.value) }, typed.labels);
  return [
    text(draft.game === "arboretum" ? "One card of each species, in rows and not touching. Any value but 1 will do." : "Face up, in rows and not touching."),
    field("The cards, row by row from the top left", labels),
  ];
}

function whatChanges({ adding, name, kept, forgotten }) {
  const stay = kept > 0 ? `${counted(kept, "earlier picture")} of ${name} will stay.` : "";
  const go = forgotten > 0 ? `${counted(forgotten, "earlier picture")} will be forgotten, with any corrections.` : "";
  return adding && text(`${stay} ${go}`);
}

export async function draftScreen(key, label, file) {
  const path = `/drafts/${encodeURIComponent(key)}`;
  const page = stack();
  let draft = await get(path);
  const typed = { labels: "", some: false, replacing: false }; // `some`: not the game's usual set of cards
  const step = (words, ...children) => show(page, soft(`Teaching ${draft.name}`), h("h1", {}, words), children);
  const go = (next) => {
    closeSheets();
    next();
    scrollTo(0, 0);
  };
  const send = (action, next, body) => async (photo) => {
    draft = await post(`${path}/${action}`, { photo, ...body?.() });
    go(next);
  };
  const leave = () => (draft.cards.length ? button("Back to the cards", () => go(checking)) : link("Cancel", "#/decks"));

  function laying() {
    const other = () => {
      typed.some = !typed.some;
      laying();
    };
    step(
      "Lay out the cards",
      layoutHelp(draft, typed),
      tableView(),
      draft.adding && checkbox("Forget the earlier pictures of these cards", typed.replacing, (on) => (typed.replacing = on)),
      photoButtons(send("photo", checking, () => ({ labels: draft.names && !typed.some ? null : typed.labels, replacing: typed.replacing }))),
      draft.names && button(typed.some ? "Teach all nine" : "Teach only some", other),
      leave(),
    );
  }

  const oneCard = (card) =>
    step(
      `Show the ${title(card.label)}`,
      text(`Clear the table, and lay that one card ${card.label === "back" ? "face down" : "face up"}.`),
      tableView(),
      photoButtons(send("photo", checking, () => ({ labels: card.label, instead_of: card.file }))),
      leave(),
    );

  const showingBack = () =>
    step("Show the back", text("Clear the table, and lay one card face down."), tableView(), photoButtons(send("photo", checking, () => ({ labels: "back" }))), button("Skip this", () => go(done)));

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
    sheet("Are you sure?", text("Some cards seem to show another value than their name says. If so, games will be scored wrongly."), button("Look again", closeSheets, ".primary"), button("Keep them as they are", kept));
  }

  function checking() {
    const changed = (now) => {
      draft = now;
      checking();
    };
    step(
      "Check what was learned",
      text(`Found ${counted(draft.cards.length, "card")}. Nothing is saved yet.`),
      draft.doubts.length > 0 && h(".card.stack.ask", {}, draft.doubts.map((doubt) => text(`⚠ ${doubt.text}`))),
      cardGrid({ path, names: draft.names, changed, again: (card) => go(() => oneCard(card)) }, draft.cards, draft.doubts.flatMap((doubt) => doubt.files)),
      draft.last.has_columns &&
        card(
          text(draft.last.in_columns ? "The names were given out down the columns." : "The names were given out row by row, from the top left."),
          button(draft.last.in_columns ? "I laid them in rows" : "I laid them in columns", send("turn-order", checking)),
        ),
      whatChanges(draft),
      draft.cards.length > 0 && button("They look right", keep, ".primary"),
      row(button("Take the picture again", retake), button("Add another picture", () => go(another))),
      link("Cancel", "#/decks"),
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
      h("h1", {}, draft.lacks.length ? "The deck is saved" : "The deck is ready"),
      card(text(draft.lacks.length ? `Before a game, Treeferee must still see: ${draft.lacks.map(title).join(", ")}.` : `Treeferee now knows ${draft.name}.`)),
      draft.lacks.length ? button("Teach more", () => teach({ name: draft.name, adding: true }), ".primary") : draft.game && link("Start a game", `#/new/${draft.game}/${name}`, ".primary"),
      link("Check my deck", `#/check/${name}`),
    );
  }

  if (draft.photos) checking();
  else if (file) oneCard({ label, file });
  else laying();
  return page;
}
