// The way for a new owner: camera, deck, game.

import { cameraWasGood } from "./camera.js";
import { h } from "./dom.js";
import { get } from "./net.js";
import { t } from "./words.js";

export async function firstSteps() {
  const [{ decks }, { drafts }] = await Promise.all([get("/decks"), get("/drafts")]);
  const own = decks.filter((deck) => !deck.built_in);
  const taught = own.find((deck) => deck.ready);
  const steps = [
    { href: "#/camera", name: t("Aim the camera"), about: t("See what it sees, and get advice."), done: cameraWasGood() },
    {
      href: own.length || drafts.length ? "#/decks" : "#/teach/baobab",
      name: t("Show it your cards"),
      about: taught ? t("It knows the deck {deck}.", { deck: taught.name }) : t("Baobab takes one photo. Arboretum's Renegade edition needs none."),
      done: Boolean(taught),
    },
    { href: taught ? `#/new/${taught.game}/${encodeURIComponent(taught.name)}` : "#/new", name: t("Play"), about: t("Name the players, and deal.") },
  ];
  const next = steps.find((step) => !step.done);
  const tile = (step, index) =>
    h(`a.button.call.step${step === next ? ".primary" : ""}`, { href: step.href }, h("b", {}, step.done ? "✓" : index + 1), h("span", {}, h("b", {}, step.name), h("br"), h("small", {}, step.about)));
  return h(".list", {}, steps.map(tile));
}
