// The sheets in which players change a call or add one.

import { button, checkbox, choice, closeSheets, sheet, show, stack } from "./dom.js";
import { gameOf } from "./games.js";
import { edit } from "./taps.js";
import { t } from "./words.js";

/** Only what is touched is added to `change` and sent, so that the rest is judged afresh. */
export function form(match, fields, change, { isNew, canKeep, ...more } = {}) {
  const untouched = JSON.stringify(change);
  const keep = checkbox(t("Remember this picture of the card"), true, (on) => (more.keep = on));
  keep.hidden = true;
  const set = (field) => (value) => {
    change[field] = value;
    keep.hidden = !(canKeep && change.card);
  };
  const save = async () => {
    const isSame = !isNew && JSON.stringify(change) === untouched;
    if (isSame || (await edit(match, change, more))) closeSheets();
  };
  return [fields(set), keep, button(t("Save"), save, ".primary")];
}

export function changeCall(match, { details, position, can_keep: canKeep }, more) {
  const fields = (set) => gameOf(match).forms[details.do].fields(match, details, set);
  closeSheets();
  sheet(t("Change the call"), form(match, fields, { do: details.do, position }, { ...more, canKeep }));
}

/** `known` says where it goes, and perhaps whose it is. */
export function addCall(match, known, more) {
  const { forms } = gameOf(match);
  const shown = stack();
  const choose = (kind) => {
    const change = { do: kind, ...forms[kind].usual, ...known };
    show(shown, form(match, (set) => forms[kind].fields(match, { ...change }, set), change, { ...more, isNew: true }));
  };
  const labels = Object.entries(forms).map(([kind, { label }]) => [kind, label]);
  choose("card");
  closeSheets();
  sheet(t("Add a call"), labels.length > 1 && choice(t("What was missed?"), labels, "card", choose), shown);
}
