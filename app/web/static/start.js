// The first screen, and choosing a game.

import { liveView } from "./camera.js";
import { button, card, checkbox, choice, field, h, link, row, screen, show, soft, stack, stepper, text, title } from "./dom.js";
import { get, live } from "./net.js";
import { postIfSure } from "./taps.js";
import { firstSteps } from "./welcome.js";

const STARTS = { baobab: "The youngest player starts.", arboretum: "Whoever last watered a plant starts." };
const SEATS = { "": "Any seat", s: "Bottom", sw: "Bottom left", w: "Left", nw: "Top left", n: "Top", ne: "Top right", e: "Right", se: "Bottom right" };
const RULES = {
  "long-game": "Long game: penalties go under the draw pile",
  "fall-ends-turn": "A fall ends the turn",
  "no-second-try": "No second try for a wrong card",
  "chameleon-avoids-bees": "A chameleon after bees must avoid them",
  "watch-technique": "Ask if a toucan, leopard or bat is laid by hand",
};

export const rulesText = (rules) => rules.length > 0 && `House rules: ${rules.map((rule) => RULES[rule]).join(". ")}.`;

async function begin(path, settings = {}, label = "Yes, start the new game") {
  if (await postIfSure(path, settings, label)) location.hash = "#/";
}

export const takeUp = (number) => begin(`/games/${number}/take-up`, {}, "Yes, change games");

export function playAgain({ number, game, rules }, names) {
  const same = [`${title(game)}: ${names.join(", ")}`, rulesText(rules)].filter(Boolean);
  return button(["Play again", same.map((words) => h("small", {}, words))], () => begin(`/games/${number}/again`), ".primary");
}

export async function homeScreen() {
  const [last] = (await get("/games")).games;
  const going = live.match && live.match.phase !== "over";
  return screen(
    last ? "Ready to play?" : "Welcome",
    live.state.demo && soft("This is the demo: the camera and the players are simulated."),
    going ? link("Back to the game", "#/", ".primary") : last && playAgain(last, last.players),
    !last && live.state.may_change && [await firstSteps(), h("h2", {}, "Or go straight to")],
    link("New game", "#/new"),
    row(link("Camera", "#/camera"), link("Decks", "#/decks")),
    row(link("Score a photo", "#/photo"), link("Past games", "#/history")),
  );
}

/** The camera's picture, with each seated player's name at their side of it. */
function seatingPlan(players) {
  const names = h(".seated");
  const draw = () => {
    const at = (side) => players.map((player, index) => player.seat === side && h("b", {}, player.name.trim() || `Player ${index + 1}`));
    show(names, ["nw", "n", "ne", "w", null, "e", "sw", "s", "se"].map((side) => h("div", {}, at(side))));
  };
  draw();
  return h(".stack", { oninput: draw }, h(".plan", {}, liveView(1500), names), players.map(playerRow));
}

function playerRow(player, index) {
  const name = h("input", { value: player.name, maxlength: 40, placeholder: `Player ${index + 1}`, "aria-label": `Player ${index + 1}` });
  name.addEventListener("input", () => (player.name = name.value));
  const options = Object.entries(SEATS).map(([value, label]) => h("option", { value, selected: value === player.seat }, label));
  const seat = h("select", { "aria-label": `Seat ${index + 1}`, oninput: () => (player.seat = seat.value) }, options);
  return h(".seat", {}, name, seat);
}

/** Whatever is carried over from the last game lies open, so that it is seen. */
function houseRules(form, most) {
  if (form.game === "arboretum") return checkbox("Show everyone's best paths during play", form.paths, (on) => (form.paths = on));
  return h(
    "details",
    { open: form.rules.size > 0 || form.dealt !== null },
    h("summary", {}, "House rules and lost cards"),
    Object.entries(RULES).map(([rule, label]) => checkbox(label, form.rules.has(rule), (on) => form.rules[on ? "add" : "delete"](rule))),
    stepper("Cards dealt to each player", Math.min(form.dealt ?? most, most), (count) => (form.dealt = count), most),
  );
}

function settingsOf(form, players, most) {
  const seats = players.map((player) => player.seat);
  const settings = {
    game: form.game,
    deck: form.deck,
    players: players.map((player, index) => player.name.trim() || `Player ${index + 1}`),
    seats: seats.some(Boolean) ? seats : null,
  };
  if (form.game === "arboretum") return { ...settings, paths: form.paths };
  return { ...settings, rules: [...form.rules], dealt: form.dealt && Math.min(form.dealt, most) };
}

export async function newGameScreen(game, deck) {
  const [{ decks }, { games }] = await Promise.all([get("/decks"), get("/games")]);
  const last = games[0] ?? { game: decks.some((deck) => deck.game === "baobab") ? "baobab" : "arboretum", players: ["", ""], rules: [] };
  const everyone = [0, 1, 2, 3].map((index) => ({ name: last.players[index] ?? "", seat: last.seats?.[index] ?? "" }));
  const form = { game: game ?? last.game, deck: deck ?? last.deck, count: last.players.length, rules: new Set(last.rules), paths: last.paths ?? false, dealt: last.dealt ?? null };
  const page = stack();
  const set = (name) => (value) => {
    if (name === "count" && value !== form.count) form.dealt = null; // it was a share for that many
    form[name] = value;
    draw();
  };
  function draw() {
    const names = decks.filter((deck) => deck.game === form.game).map((deck) => deck.name);
    const players = everyone.slice(0, form.count);
    const most = 108 / form.count;
    if (!names.includes(form.deck)) form.deck = names[0];
    const deckList = h("select", { onchange: () => (form.deck = deckList.value) }, names.map((name) => h("option", { selected: name === form.deck }, name)));
    const rest = () => [
      names.length > 1 && field("Deck", deckList),
      choice("How many players?", [2, 3, 4].map((count) => [count, count]), form.count, set("count")),
      form.game === "arboretum" && text(`Use any ${2 + 2 * form.count} species, and deal 7 cards each.`),
      card(h("b", {}, STARTS[form.game]), soft("Put them first, then go clockwise. Seats are sides of this picture. Any that you leave open is learned from play."), seatingPlan(players)),
      houseRules(form, most),
      button("Start the game", () => begin("/start", settingsOf(form, players, most)), ".primary"),
    ];
    show(
      page,
      choice("Which game?", Object.keys(STARTS).map((game) => [game, title(game)]), form.game, set("game")),
      names.length ? rest() : card(text("Treeferee must see your Baobab cards once. It takes a minute."), link("Teach the deck", "#/teach/baobab", ".primary")),
    );
  }
  draw();
  return screen("New game", page);
}
