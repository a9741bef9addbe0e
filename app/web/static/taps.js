// Sends what players change, and asks them first where Treeferee says so.

import { button, h, sheet, soft, text } from "./dom.js";
import { live, post } from "./net.js";
import { t } from "./words.js";

/** A sheet that ignores taps for a moment, so that the second half of a double tap does nothing. */
export function warySheet(name, ...children) {
  const dialog = sheet(name, ...children);
  dialog.classList.add("wary");
  return dialog;
}

function agrees({ changes, note }, label) {
  const change = ({ when, text: now, was }) => h("li", {}, h("b", {}, `${when} `), now, was && soft(t("It was: {was}", { was })));
  return new Promise((resolve) => {
    const yes = button(label, () => dialog.close("yes"), ".primary");
    const no = button(t("No, leave it"), () => dialog.close());
    const name = changes.length ? t("This also changes") : t("Are you sure?");
    const dialog = warySheet(name, changes.length > 0 && h("ul.stack", {}, changes.map(change)), note && text(note), yes, no);
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/** Resolves to whether it was done. */
export async function postIfSure(path, body, label) {
  const { ask_first: effects } = await post(path, body);
  if (effects && !(await agrees(effects, label))) return false;
  if (effects) await post(path, { ...body, sure: true });
  return true;
}

/** Both buttons are always there, so that nothing moves when one comes to life. */
export function undoAndRedo(undo, words, redo) {
  const step = (label, action, said) => {
    const element = button([label, said && h("small", {}, said)], action);
    element.disabled = !action;
    element.setAttribute("aria-label", label);
    return element;
  };
  return h(".row.undoing", {}, step(t("Undo"), undo, words), step(t("Redo"), redo));
}

/** `more` may name the question that this answers, or ask to keep the card's picture. */
export const edit = (change, more) => postIfSure(`/games/${live.match.number}/tap`, { edit: change, ...more }, t("Yes, change it"));
export const steer = (action) => post(`/games/${live.match.number}/steer`, { do: action });
export const playerNames = () => live.match.players.map(({ name }) => [name, name]);
