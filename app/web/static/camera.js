// The camera's view, and ways of getting a photo.

import { button, card, filePicker, h, link, screen, sentence, show, soft, text } from "./dom.js";
import { get, live, post, upload } from "./net.js";
import { plural, t } from "./words.js";

/** Runs a step again and again, for as long as an element is on the screen. */
export function whileShown(element, pause, step) {
  const next = async () => {
    if (!element.isConnected) return;
    if (!document.hidden) await step();
    setTimeout(next, pause);
  };
  setTimeout(next, 50);
  return element;
}

export function liveView(pause = 600) {
  const picture = h("img.view.live", { alt: t("Waiting for the camera…") });
  return whileShown(picture, pause, async () => {
    picture.src = `/api/live.jpg?${Date.now()}`;
    await picture.decode().then(() => (picture.alt = t("The table")), () => {});
  });
}

/** The live view, with the reason if most of it is blank. */
export function tableView() {
  const note = h(".notice", { hidden: !live.state.hands_are_secret }, t("During a game of Arboretum only the planted cards are shown, so that nobody can see a hand. The whole picture is back when the game ends."));
  return [whileShown(note, 600, () => (note.hidden = !live.state.hands_are_secret)), liveView()];
}

export const cameraWasGood = () => "cameraWasGood" in localStorage;

function advice() {
  const box = card(soft(t("Looking…")));
  return whileShown(box, 3000, async () => {
    try {
      const seen = await get("/advice");
      const problems = Object.values(seen.problems).map((words) => h("p.big", {}, `⚠ ${words}`));
      const size = seen.cards > 0 && soft(plural("{count} card in view, {width} pixels wide.", "{count} cards in view, {width} pixels wide.", seen.cards, { width: seen.card_px }));
      if (!problems.length) localStorage.cameraWasGood = "yes";
      show(box, problems.length ? problems : h("p.big", {}, t("✓ The view is good.")), size);
    } catch (error) {
      show(box, text(sentence(error.message)));
    }
  });
}

/** Two buttons, either of which ends in `action` with the name of a photo that Treeferee holds. */
export function photoButtons(action) {
  const take = async (file) => {
    if (file?.size === 0) throw new Error(t("that file is empty"));
    await action((await upload("/photo", file)).photo);
  };
  return [button(t("Use the table's camera"), () => take(), ".primary"), filePicker(t("Use a photo from this phone"), "image/*", take)];
}

export const aboutTheWarning = () =>
  soft(t('Its browser warns once that the connection is not private, since Treeferee made its own certificate. Choose "Advanced" or "Show details", and go on to the site.'));

function invitingAPhone() {
  const box = card(
    h("b", {}, t("Scan this with the phone that is to be the camera")),
    h("img.small-card", { src: "/api/phone/address.svg", alt: t("A QR code of the camera's address") }),
    aboutTheWarning(),
  );
  const follow = () => (box.hidden = live.state.phone === "connected");
  follow();
  return whileShown(box, 600, follow);
}

export const cameraScreen = () =>
  screen(
    t("Camera"),
    live.state.phone && invitingAPhone(),
    tableView(),
    advice(),
    soft(t("Everyone's cards and piles should be in the picture.")),
    live.state.may_change && link(t("Rehearsal"), "#/rehearsal"),
    !live.state.phone && button(t("Focus again"), () => post("/refocus")),
    link(t("Done"), "#/", ".primary"),
  );
