// Sends what players change, and asks them first where Treeferee says so.

import { button, h, sheet, soft, text } from "./dom.js";
import { post } from "./net.js";
import { t } from "./words.js";


function agrees({ changes, note }, label) {
  const change = ({ when, text: now, was }) => h("li", {}, h("b", {}, `${when} `), now, was && soft(t("It was: {was}", { was })));
  return new Promise((resolve) => {
    const yes = button(label, () => dialog.close("yes"), ".primary");
    const no = button(t("No, leave it"), () => dialog.close());
    const name = changes.length ? t("This also changes") : t("Are you sure?");
    const dialog = sheet(name, changes.length > 0 && h("ul.stack", {}, changes.map(change)), note && text(note), yes, no);
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/** Resolves to whether it was done. It asks again if what was agreed to is no longer so. */
export async function postIfSure(path, body, label) {
  const { ask_first: effects, note } = await post(path, body);
  if (note) setTimeout(() => sheet(t("Changed"), text(note))); // once the form has been closed
  if (!effects) return true;
  return (await agrees(effects, label)) && postIfSure(path, { ...body, ...effects.about, sure: true }, label);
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

/**
 * `match` is the game as it was shown when the button was drawn or the form opened, never as it is by now.
 * `more` may name the question that this answers, or say not to keep the card's picture. `yes` is the button to go on, if it asks first.
 */
export const edit = ({ number, version }, change, more, yes = t("Yes, change it")) => postIfSure(`/games/${number}/tap`, { version, edit: change, ...more }, yes);
export const steer = ({ number }, action) => post(`/games/${number}/steer`, { do: action });
export const playerNames = (match) => match.players.map(({ name }) => [name, name]);
