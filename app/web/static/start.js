// The first screen, and choosing a game.

import { liveView } from "./camera.js";
import { button, card, checkbox, choice, complain, field, h, link, row, screen, sentence, show, soft, stack, stepper, text, title } from "./dom.js";
import { languageChoice } from "./more.js";
import { get, live, post } from "./net.js";
import { offerRehearsal } from "./rehearsal.js";
import { postIfSure } from "./taps.js";
import { firstSteps } from "./welcome.js";
import { t } from "./words.js";

const STARTS = { baobab: t("The youngest player starts."), arboretum: t("Whoever last watered a plant starts.") };
const SEATS = { "": t("Any seat"), s: t("Bottom"), sw: t("Bottom left"), w: t("Left"), nw: t("Top left"), n: t("Top"), ne: t("Top right"), e: t("Right"), se: t("Bottom right") };
const RULES = {
  "long-game": t("Long game: penalties go under the draw pile"),
  "fall-ends-turn": t("A fall ends the turn"),
  "no-second-try": t("No second try for a wrong card"),
  "chameleon-avoids-bees": t("A chameleon after bees must avoid them"),
  "watch-technique": t("Watch throws, and cards that are taken and not played"),
};

export const rulesText = (rules) => rules.length > 0 && t("House rules: {rules}.", { rules: rules.map((rule) => RULES[rule]).join(". ") });

const standIn = (index) => t("Player {number}", { number: index + 1 });
const nameOf = (player, index) => player.name.trim() || standIn(index);
/** The last game's stand-in for a name is not offered as if someone had typed it. */
const typedName = (name = "", index) => ([standIn(index), `Player ${index + 1}`].includes(name) ? "" : name);

async function begin(path, settings = {}, label = t("Yes, start the new game")) {
  if (await postIfSure(path, settings, label)) location.hash = "#/";
}

export const takeUp = (number) => begin(`/games/${number}/take-up`, {}, t("Yes, change games"));

export function playAgain({ number, game, rules }, names) {
  const same = [`${title(game)}: ${names.join(", ")}`, rulesText(rules)].filter(Boolean);
  return button([t("Play again"), same.map((words) => h("small", {}, words))], () => begin(`/games/${number}/again`), ".primary");
}

export async function homeScreen() {
  const [last] = (await get("/games")).games;
  const going = live.match && live.match.phase !== "over";
  return screen(
    last ? t("Ready to play?") : t("Welcome"),
    live.state.demo && soft(t("This is the demo: the camera and the players are simulated.")),
    going ? link(t("Back to the game"), "#/", ".primary") : last && playAgain(last, last.players),
    !last && live.state.may_change && [await firstSteps(), h("h2", {}, t("Or go straight to"))],
    link(t("New game"), "#/new"),
    row(link(t("Camera"), "#/camera"), link(t("Decks"), "#/decks")),
    row(link(t("Score a photo"), "#/photo"), link(t("Past games"), "#/history")),
    last ? link(t("The record"), "#/record") : live.state.may_change && languageChoice(),
  );
}

/** The camera's picture, with each seated player's name at their side of it. */
function seatingPlan(players) {
  const names = h(".seated");
  const draw = () => {
    const at = (side) => players.map((player, index) => player.seat === side && h("b", {}, nameOf(player, index)));
    show(names, ["nw", "n", "ne", "w", null, "e", "sw", "s", "se"].map((side) => h("div", {}, at(side))));
  };
  draw();
  return h(".stack", { oninput: draw }, h(".plan", {}, liveView(1500), names), players.map(playerRow));
}

function playerRow(player, index) {
  const label = standIn(index);
  const name = h("input", { value: player.name, maxlength: 40, placeholder: label, "aria-label": label });
  name.addEventListener("input", () => (player.name = name.value));
  const options = Object.entries(SEATS).map(([value, label]) => h("option", { value, selected: value === player.seat }, label));
  const seat = h("select", { "aria-label": t("Seat {number}", { number: index + 1 }), oninput: () => (player.seat = seat.value) }, options);
  return h(".seat", {}, name, seat);
}

/** Whatever is carried over from the last game lies open, so that it is seen. */
function houseRules(form) {
  if (form.game === "arboretum") return checkbox(t("Show everyone's best paths during play"), form.paths, (on) => (form.paths = on));
  return h(
    "details",
    { open: form.rules.size > 0 },
    h("summary", {}, t("House rules")),
    Object.entries(RULES).map(([rule, label]) => checkbox(label, form.rules.has(rule), (on) => form.rules[on ? "add" : "delete"](rule))),
  );
}

function settingsOf(form, players, most) {
  const seats = players.map((player) => player.seat);
  const settings = {
    game: form.game,
    deck: form.deck,
    players: players.map((player, index) => nameOf(player, index)),
    seats: seats.some(Boolean) ? seats : null,
  };
  if (form.game === "arboretum") return { ...settings, paths: form.paths };
  return { ...settings, rules: [...form.rules], dealt: form.dealt && Math.min(form.dealt, most) };
}

const withFlaws = async (deck) => (deck.game && deck.ready === false ? { ...deck, flaws: (await get(`/decks/${encodeURIComponent(deck.name)}`)).flaws } : deck);

const notReady = ({ name, flaws = [] }) =>
  card(text(t("The deck {deck} is not ready to play with.", { deck: name })), flaws.map((flaw) => soft(sentence(flaw.text))), link(t("Finish {deck}", { deck: name }), `#/deck/${encodeURIComponent(name)}`));

export async function newGameScreen(game, deck) {
  const [listed, { games, decks: played }] = await Promise.all([get("/decks"), get("/games")]);
  const decks = await Promise.all(listed.decks.map(withFlaws));
  const last = games[0] ?? { game: decks.some((deck) => deck.game === "baobab") ? "baobab" : "arboretum", players: ["", ""], rules: [] };
  const everyone = [0, 1, 2, 3].map((index) => ({ name: typedName(last.players[index], index), seat: last.seats?.[index] ?? "" }));
  const form = { game: game ?? last.game, deck: deck ?? last.deck, count: last.players.length, rules: new Set(last.rules), paths: last.paths ?? false, dealt: last.dealt ?? null };
  const wasWanted = ({ name }) => name === (deck ?? last.deck);
  const page = stack();
  const set = (name) => (value) => {
    if (name === "count" && value !== form.count) form.dealt = null; // it was a share for that many
    form[name] = value;
    draw();
  };
  function draw() {
    const own = decks.filter((deck) => deck.game === form.game);
    const names = own.filter((deck) => deck.ready !== false).map((deck) => deck.name);
    const unready = own.filter((deck) => deck.ready === false);
    const players = everyone.slice(0, form.count);
    const most = 108 / form.count;
    if (!names.includes(form.deck)) form.deck = names[0];
    const deckList = h("select", { onchange: () => set("deck")(deckList.value) }, names.map((name) => h("option", { selected: name === form.deck }, name)));
    const rest = () => [
      own.length > 1 && field(t("Deck"), deckList),
      !live.state.demo && !played.includes(form.deck) && offerRehearsal(form.game, form.deck),
      choice(t("How many players?"), [2, 3, 4].map((count) => [count, count]), form.count, set("count")),
      form.game === "arboretum"
        ? text(t("Use any {number} species, and deal 7 cards each.", { number: 2 + 2 * form.count }))
        : stepper(t("Cards dealt to each player"), Math.min(form.dealt ?? most, most), (count) => (form.dealt = count), most),
      card(h("b", {}, STARTS[form.game]), soft(t("Put them first, then go clockwise. Seats are sides of this picture. Any that you leave open is learned from play.")), seatingPlan(players)),
      checkbox(t("Teach us the rules as we play"), live.state.speech.mode === "learning", (on) => post("/speech", { mode: on ? "learning" : "table" }).catch(complain)),
      link(t("How to play"), `#/how/${form.game}`),
      houseRules(form),
      button(t("Start the game"), () => begin("/start", settingsOf(form, players, most)), ".primary"),
    ];
    show(
      page,
      choice(t("Which game?"), Object.keys(STARTS).map((game) => [game, title(game)]), form.game, set("game")),
      unready.filter(wasWanted).map(notReady),
      names.length > 0 && rest(),
      unready.filter((one) => !wasWanted(one)).map(notReady),
      own.length === 0 && card(text(t("Treeferee must see your Baobab cards once. It takes a minute.")), link(t("Teach the deck"), "#/teach/baobab", ".primary")),
    );
  }
  draw();
  return screen(t("New game"), page);
}
