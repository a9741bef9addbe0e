// Teaching a deck, step by step. Photos go into a draft, and only "They look right" changes the deck.

import { photoButtons, tableView, whileShown } from "./camera.js";
import { button, card, checkbox, closeSheets, confirming, field, h, link, redraw, row, screen, sentence, sheet, show, soft, stack, text, title } from "./dom.js";
import { cardGrid, tapOn } from "./marking.js";
import { get, post } from "./net.js";
import { plural, t } from "./words.js";

const TYPING_PAUSE_MS = 400; // after which what has been typed is saved
let typing = null; // the saver of the form that was shown last

const draftPath = (key) => `/drafts/${encodeURIComponent(key)}`;
const draftAddress = (...parts) => ["#/draft", ...parts.map(encodeURIComponent)].join("/");

/** Goes to a deck's draft, which is begun if there is none. With `card`, that one card is taught again. */
export async function teach(deck, card) {
  const { draft } = await post("/drafts", deck);
  location.hash = card ? draftAddress(draft, "card", card.label, card.file) : draftAddress(draft);
}

export const wholeDeckButton = (name) =>
  button([t("Teach the whole deck"), h("small", {}, t("Cards of one type may have different pictures."))], async () => (location.hash = draftAddress((await post("/drafts", { name, adding: true })).draft, "rest")));

const numbers = (counts) => h(".values.three", {}, counts.map(({ label, count, of }) => h(count > of ? ".card.ask" : ".card", {}, h("small", {}, title(label)), h("br"), `${count === of ? "✓ " : ""}${count}/${of}`)));

/** A tile for each draft that has something in it. */
export async function unfinished() {
  const tile = ({ key, name, photos, state }) => {
    const discard = confirming(t("Throw it away"), t("Its pictures and names will be lost. Your decks stay as they are."), () => tapOn(`${draftPath(key)}/discard`, state).then(redraw));
    const about = photos ? plural("{count} picture taken", "{count} pictures taken", photos) : t("Names typed, and no picture yet");
    if (name === null) return card(text(t("This unfinished deck is damaged.")), discard);
    return card(text(h("b", {}, name), h("br"), h("small", {}, about)), row(link(t("Carry on teaching"), draftAddress(key)), discard));
  };
  await typing?.now();
  return (await get("/drafts")).drafts.map(tile);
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

function layoutHelp(draft, typed, note) {
  if (draft.names && !typed.some) {
    const order = draft.names.slice(0, 9).map((name, index) => h(".card", {}, h("small", {}, index + 1), h("br"), title(name)));
    return [text(t("One of each, face up and not touching, in rows as the picture shows them:")), h(".values.three", {}, order)];
  }
  const example = { arboretum: t("lilac 5, magnolia 3, olive 7"), baobab: t("monkey, bat") }[draft.game];
  const labels = h("textarea", { rows: 3, placeholder: example, autocapitalize: "off", oninput: () => note({ labels: labels.value }) }, typed.labels);
  return [
    text(draft.game === "arboretum" ? t("One card of each species, in rows and not touching. Any value but 1 will do.") : t("Face up, in rows and not touching.")),
    field(t("The cards, row by row from the top left"), labels),
  ];
}

/** Saves a form as it is filled in, one request at a time, so that the last one wins. */
function saver(send) {
  let [timer, sent] = [null, Promise.resolve()];
  const now = () => {
    if (timer === null) return sent;
    clearTimeout(timer);
    timer = null;
    sent = sent.then(send).catch(() => {}); // the form still holds it, and the photo brings it along
    return sent;
  };
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(now, TYPING_PAUSE_MS);
  };
  return { now, soon };
}

addEventListener("hashchange", () => typing?.now());
document.addEventListener("visibilitychange", () => typing?.now());

function whatChanges({ adding, name, kept, forgotten }) {
  const stay = kept > 0 ? plural("{count} earlier picture of {deck} will stay.", "{count} earlier pictures of {deck} will stay.", kept, { deck: name }) : "";
  const go = forgotten > 0 ? plural("{count} earlier picture will be forgotten, with any corrections.", "{count} earlier pictures will be forgotten, with any corrections.", forgotten) : "";
  return adding && text(`${stay} ${go}`);
}

async function doneScreen({ name, game }) {
  const deck = encodeURIComponent(name);
  const { flaws, in_game: inGame } = await get(`/decks/${deck}`);
  if (flaws.length) {
    return screen(
      t("The deck is saved, but not ready"),
      h(".card.stack.ask", {}, flaws.map((flaw) => text(`⚠ ${sentence(flaw.text)}`))),
      inGame && text(inGame.text),
      link(t("Open the deck"), `#/deck/${deck}`, ".primary"),
      button(t("Teach more"), () => teach({ name, adding: true })),
    );
  }
  return screen(
    t("The deck is ready"),
    card(text(t("Treeferee now knows {deck}.", { deck: name })), inGame && text(inGame.text)),
    inGame ? link(t("Back to the game"), "#/", ".primary") : game && link(t("Start a game"), `#/new/${game}/${deck}`, ".primary"),
    game === "baobab" && wholeDeckButton(name),
    link(t("Check my deck"), `#/check/${deck}`),
  );
}

/** The step is part of the address, so that a reload or a restart comes back to it. */
export async function draftScreen(key, stepName, ...parts) {
  const path = draftPath(key);
  const page = stack();
  await typing?.now();
  let draft = await get(path);
  const step = (words, ...children) => show(page, soft(t("Teaching {deck}", { deck: draft.name })), h("h1", {}, words), children);
  const draw = (name, ...given) => {
    if (name === "done") return doneScreen(draft).then((content) => show(page, content));
    if (name === "back") return showingBack();
    if (name === "rest") return theRest();
    if (name === "deal") return dealing();
    if (name === "card") return oneCard({ label: given[0], file: given[1] });
    if (name === "again" && draft.last) return retaking();
    return name === "lay" || !draft.last ? laying("lay", { labels: "", some: draft.photos > 0, replacing: false }) : checking();
  };
  const go = async (...place) => {
    await typing?.now();
    if (!page.isConnected) return redraw(); // the screen was left or drawn anew meanwhile
    history.replaceState(null, "", draftAddress(key, ...place));
    closeSheets();
    await draw(...place);
    scrollTo(0, 0);
  };
  const tap = async (action, body) => (draft = await tapOn(`${path}/${action}`, draft.state, body));
  const takePhoto = (about) => photoButtons((photo) => tap("photo", { photo, ...about() }).then(() => go()));
  const later = () => link(t("Finish later"), "#/decks");
  const leave = () => (draft.last ? button(t("Back to the cards"), () => go()) : later());

  /** `name` is the step, under which the form is saved. */
  function laying(name, blank) {
    const typed = (draft.typed[name] ??= blank);
    const { state } = draft;
    typing = saver(() => post(`${path}/typed`, { state, step: name, typed }));
    const note = (change) => {
      Object.assign(typed, change);
      typing.soon();
    };
    const other = async () => {
      note({ some: !typed.some });
      await typing.now();
      laying(name, blank);
    };
    step(
      t("Lay out the cards"),
      name === "again" && soft(t("The last picture stays until you have taken the new one.")),
      layoutHelp(draft, typed, note),
      tableView(),
      draft.adding && checkbox(t("Forget the earlier pictures of these cards"), typed.replacing, (on) => note({ replacing: on })),
      takePhoto(() => ({ labels: draft.names && !typed.some ? null : typed.labels, replacing: typed.replacing, again: name === "again" })),
      draft.names && button(typed.some ? t("Teach all nine") : t("Teach only some"), other),
      leave(),
    );
  }

  const oneCard = (card, again = false) =>
    step(
      t("Show the {card}", { card: title(card.label) }),
      text(card.label === "back" ? t("Clear the table, and lay one card face down.") : t("Clear the table, and lay that one card face up.")),
      tableView(),
      takePhoto(() => ({ labels: card.label, instead_of: card.file, again })),
      leave(),
    );

  const showingBack = (again = false) =>
    step(t("Show the back"), text(t("Clear the table, and lay one card face down.")), tableView(), takePhoto(() => ({ labels: "back", again })), draft.last ? leave() : button(t("Skip this"), () => go("done")));

  const theRest = (again = false) =>
    step(
      t("Show the whole deck"),
      text(t("Spread as many cards as fit, face up and not touching, in any order. Take a picture, clear them away, and go on with the next.")),
      tableView(),
      photoButtons((photo) => tap("spread", { photo, again }).then(() => go())),
      !again && button(t("Deal them out instead"), () => tap("deal").then(() => go("deal"))),
      leave(),
    );

  function dealing() {
    const count = h("p.big", { role: "status" });
    const follow = () => get("/dealt").then(({ cards }) => show(count, cards === null ? t("That was cut off. Go back, and begin again.") : plural("{count} card so far", "{count} cards so far", cards)), () => {});
    step(
      t("Deal the cards"),
      text(t("Lay them face up, side by side and not touching. When the table is full, gather them up and go on.")),
      whileShown(count, 500, follow),
      tableView(),
      button(t("That was the last card"), () => tap("dealt").then(() => go()), ".primary"),
      button(t("Go back"), () => post("/stop-exercise").then(() => go("rest"))),
    );
  }

  function retaking() {
    if (draft.last.is_sorted) return theRest(true);
    const { labels, replacing, instead_of: earlier } = draft.last;
    if (earlier) return oneCard({ label: labels, file: earlier }, true);
    if (labels === "back") return showingBack(true);
    return laying("again", { labels: labels ?? "", some: labels !== null, replacing });
  }

  function keep() {
    const kept = () => tap("keep").then(() => go(draft.is_ready && !draft.has_back ? "back" : "done"));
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
      draft.counts.length
        ? [numbers(draft.counts), draft.cards.length > 0 && text(plural("Found {count} new design. Its name is a guess, so check it.", "Found {count} new designs. Their names are guesses, so check each one.", draft.cards.length))]
        : text(plural("Found {count} card. It is not in the deck yet.", "Found {count} cards. They are not in the deck yet.", draft.cards.length)),
      draft.doubts.length > 0 && h(".card.stack.ask", {}, draft.doubts.map((doubt) => text(`⚠ ${doubt.text}`))),
      cardGrid({ path, state: draft.state, names: draft.names, copies: draft.copies, changed, again: (card) => go("card", card.label, card.file) }, draft.cards, draft.doubts.flatMap((doubt) => doubt.files)),
      draft.last.has_columns &&
        card(
          text(draft.last.in_columns ? t("The names were given out down the columns.") : t("The names were given out row by row, from the top left.")),
          button(draft.last.in_columns ? t("I laid them in rows") : t("I laid them in columns"), () => tap("turn-order").then(checking)),
        ),
      whatChanges(draft),
      draft.cards.length + draft.counts.length > 0 && button(t("They look right"), keep, ".primary"),
      row(button(t("Take the picture again"), () => go("again")), button(t("Add another picture"), () => go(draft.last.is_sorted ? "rest" : "lay"))),
      draft.photos > 1 && confirming(t("Remove the last picture"), t("The earlier pictures stay, with your corrections."), () => tap("undo-photo").then(checking)),
      later(),
    );
  }

  await draw(stepName, ...parts);
  return page;
}
