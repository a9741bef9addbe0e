// Chooses the screen, and shows the notices above it.

import { cameraScreen } from "./camera.js";
import { latestCall } from "./calls.js";
import { checkScreen, deckScreen, decksScreen } from "./decks.js";
import { button, closeSheets, h, holdTaps, link, screen, sentence, show, text } from "./dom.js";
import { filesScreen } from "./files.js";
import { reportScreen } from "./fixtures.js";
import { boardScreen, gameScreen } from "./game.js";
import { historyScreen, pastGameScreen } from "./history.js";
import { howScreen } from "./how.js";
import { lensScreen } from "./lens.js";
import { moreScreen } from "./more.js";
import { changes, connect, live } from "./net.js";
import { photoScreen, tableScreen } from "./photo.js";
import { recordScreen } from "./record.js";
import { rehearsalScreen } from "./rehearsal.js";
import { reviewScreen } from "./review.js";
import { homeScreen, newGameScreen } from "./start.js";
import { draftScreen, teachScreen } from "./teach.js";
import { becomeVoice, canSpeak, needsTap } from "./voice.js";
import { language, t } from "./words.js";

const SCREENS = {
  "": () => (live.match ? gameScreen() : homeScreen()),
  home: homeScreen,
  new: newGameScreen,
  camera: cameraScreen,
  how: howScreen,
  lens: lensScreen,
  decks: decksScreen,
  deck: deckScreen,
  teach: teachScreen,
  draft: draftScreen,
  check: checkScreen,
  photo: photoScreen,
  table: tableScreen,
  history: historyScreen,
  game: pastGameScreen,
  review: reviewScreen,
  record: recordScreen,
  board: boardScreen,
  files: filesScreen,
  rehearsal: rehearsalScreen,
  report: reportScreen,
  more: moreScreen,
};
const NEED_THE_PIN = ["new", "teach", "draft", "check", "photo", "rehearsal"];
const lockedScreen = () => screen(t("This needs the PIN"), text(t("Without it, this phone can only watch.")), link(t("Enter the PIN"), "#/more", ".primary"));
const main = document.querySelector("main");
const place = () => location.hash.split("/").slice(1).map(decodeURIComponent);
const nameOf = (element) => element.getAttribute("aria-label") ?? element.textContent;
let [drawings, drawnAt] = [0, location.hash];

// A screen that changed between a finger's landing and its lifting would lose the tap, or move it.
const LONGEST_TOUCH_MS = 3000;
let touch = null;
addEventListener("pointerdown", () => {
  touch = new Promise((lifted) => {
    for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => setTimeout(lifted, 80), { once: true });
    setTimeout(lifted, LONGEST_TOUCH_MS);
  });
});

async function draw() {
  await touch;
  if (!live.state || live.match === undefined) return;
  const [name = "", ...parts] = place();
  const drawing = ++drawings;
  let content;
  try {
    const chosen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : homeScreen;
    content = await (NEED_THE_PIN.includes(name) && !live.state.may_change ? lockedScreen : chosen)(...parts);
  } catch (error) {
    content = screen(t("That did not work"), h("p.error", {}, sentence(error.message)), link(t("Home"), "#/"));
  }
  if (drawing !== drawings) return;
  document.body.classList.toggle("board", name === "board");
  document.body.classList.toggle("overlay", name === "board" && parts[0] === "overlay");
  const focused = main.contains(document.activeElement) && nameOf(document.activeElement);
  show(main, content).removeAttribute("aria-busy");
  // A screen reader would otherwise lose its place at every call, and not notice a new screen.
  const same = location.hash === drawnAt && focused && [...main.querySelectorAll("button, a, summary, [role=button]")].find((one) => nameOf(one) === focused);
  const next = same || (location.hash !== drawnAt && Object.assign(main.querySelector("h1") ?? main, { tabIndex: -1 }));
  if (next && !document.querySelector("dialog")) next.focus({ preventScroll: true });
  drawnAt = location.hash;
}

/** The region that screen readers follow has to outlast the screens. */
function readOut() {
  const item = live.match && latestCall(live.match);
  const words = [item?.calls.map((call) => call.text).join(" "), live.match?.question?.text, live.match?.result?.text].filter(Boolean).join(" ");
  const region = document.querySelector("#latest");
  if (region.textContent !== words) show(region, words);
}

const notice = (words, action) => h(".notice", {}, h("span", {}, words), action);
let noticesShown = "";

async function drawNotices() {
  await touch;
  const { state, connected } = live;
  if (!state) return;
  const silent = !state.speech.voice && state.speech.mode !== "mute";
  const now = JSON.stringify([connected, silent, needsTap(), state.notices, state.may_change]);
  if (now === noticesShown) return;
  noticesShown = now;
  show(
    document.querySelector("#notices"),
    !connected && notice(t("Not connected. Trying again…"), button(t("Reload"), () => location.reload(), ".anyone")),
    state.notices.map((words) => notice(`⚠ ${sentence(words)}`)),
    silent && state.may_change && notice(t("Nothing can be heard."), canSpeak && button(t("Speak here"), becomeVoice)),
    needsTap() && notice(t("This device is the voice. Tap anywhere, so that it may speak again.")),
    !state.may_change && notice(t("This phone can only watch."), link(t("Enter PIN"), "#/more")),
  );
}

let drawnForChanges = null;
changes.addEventListener("state", () => {
  if (live.state.language !== language.code && !sessionStorage.isFilming) return location.reload(); // a reload would interrupt the filming
  drawNotices();
  document.body.classList.toggle("watching", !live.state.may_change);
  // Nothing else in the state is worth moving a screen under someone's finger.
  if (live.state.may_change !== drawnForChanges) draw();
  drawnForChanges = live.state.may_change;
});
changes.addEventListener("voice", drawNotices);
addEventListener("redraw", () => {
  main.setAttribute("aria-busy", "true"); // what it shows is past, and a tap on that would be refused
  draw();
});
changes.addEventListener("connected", drawNotices);
changes.addEventListener("match", () => (!drawings || ["", "board"].includes(place()[0] ?? "")) && draw());
addEventListener("hashchange", () => {
  closeSheets();
  holdTaps();
  scrollTo(0, 0);
  draw();
});

changes.addEventListener("match", readOut);
show(document.querySelector("header a[href='#/more']"), t("More"));
connect();
