// The seconds before a call, to play slowly or step through. They come as one tall picture.

import { h, show, soft, stack } from "./dom.js";
import { t } from "./words.js";

const SHAPE = 360 / 480;
const SLOW_MS = 350;
const AGAIN_MS = 700; // a replay is saved a moment after its call

function player(strip, measured) {
  const last = Math.round(strip.naturalHeight / (SHAPE * strip.naturalWidth)) - 1;
  const slider = h("input", { type: "range", min: 0, max: last, value: last, "aria-label": t("Moment"), oninput: () => step(0) });
  let timer = null;
  const go = (picture) => {
    slider.value = picture;
    strip.style.transform = `translateY(${(-100 * slider.value) / (last + 1)}%)`;
  };
  const step = (by) => {
    clearInterval(timer);
    go(Number(slider.value) + by);
  };
  const play = () => {
    step(Number(slider.value) === last ? -last : 0);
    timer = setInterval(() => (Number(slider.value) < last && strip.isConnected ? go(Number(slider.value) + 1) : clearInterval(timer)), SLOW_MS);
  };
  const control = (sign, name, onclick) => h("button", { "aria-label": name, onclick }, sign);
  go(last);
  return [
    h("b", {}, t("Replay")),
    h(".replay", {}, strip),
    slider,
    h(".row.tight", {}, control("‹", t("One picture back"), () => step(-1)), h("button", { onclick: play }, t("Play slowly")), control("›", t("One picture on"), () => step(1))),
    measured && soft(measured),
  ];
}

/** It stays empty for a call that has none. */
export function replay(game, position, measured) {
  const box = stack();
  const address = `/api/games/${game}/pictures/${position}/replay`;
  const strip = h("img", { src: address, alt: t("The tree, close up"), onload: () => show(box, player(strip, measured)) });
  strip.addEventListener("error", () => setTimeout(() => (strip.src = `${address}?again`), AGAIN_MS), { once: true });
  return box;
}
