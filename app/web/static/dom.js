// Small builders for the page. Text is only ever added as text, never parsed as markup.

import { known, language, t } from "./words.js";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, children);
}

export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function h(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = filled(document.createElement(name || "div"), attributes, children);
  if (classes.length) element.classList.add(...classes);
  return element;
}

export const svg = (name, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);
export const stack = (...children) => h(".stack", {}, children);
export const row = (...children) => h(".row", {}, children);
export const card = (...children) => h(".card.stack", {}, children);
export const text = (...children) => h("p", {}, children);
export const soft = (...children) => h("p.soft", {}, children);
export const heading = (words) => h("h2", {}, words);
export const screen = (title, ...children) => stack(h("h1", {}, title), children);
export const link = (label, href, kind = "") => h(`a.button${kind}`, { href }, label);
export const field = (label, input) => h("label", {}, h("span", {}, label), input);
const capitalised = (words) => words.replace(/-/g, " ").replace(/(^| )./g, (c) => c.toUpperCase());
export const title = (label) => label.split(":").map((part) => known(capitalised(part))).join(" ");
export const sentence = (words) => words[0].toUpperCase() + words.slice(1) + (/[.?!]$/.test(words) ? "" : ".");
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

const DOUBLE_TAP_MS = 500; // the longest gap that phones take for one
const DOUBLE_TAP_PX = 80; // a finger that lands further from its last tap has been aimed anew
let [holding, lastTap, followsATap] = [null, null, false];

const releaseTaps = () => document.body.classList.remove("holding");

/** Ignores taps for a moment. Whatever has just come under the finger was not what it aimed at. */
export function holdTaps() {
  followsATap = lastTap !== null && performance.now() - lastTap.timeStamp < DOUBLE_TAP_MS;
  document.body.classList.add("holding");
  clearTimeout(holding);
  holding = setTimeout(releaseTaps, DOUBLE_TAP_MS);
}

// Someone who knows the page taps on at once. Only a change that they did not cause holds all of it.
addEventListener("pointerdown", (tap) => {
  if (followsATap && Math.hypot(tap.clientX - lastTap.clientX, tap.clientY - lastTap.clientY) > DOUBLE_TAP_PX) releaseTaps();
  lastTap = tap;
});

/** A sheet that slides over the screen, and is not disturbed when the screen is redrawn. */
export function sheet(name, ...children) {
  const dialog = h("dialog", { "aria-label": name, onclose: () => dialog.remove() });
  const close = () => {
    holdTaps();
    dialog.close();
  };
  const top = h(".title", {}, h("h1", {}, name), h("button", { onclick: close }, t("Close")));
  holdTaps();
  document.body.append(show(dialog, stack(top, children)));
  dialog.showModal();
  return dialog;
}

const opened = new Set();

/** A part that folds away, and stays as it was left when the screen is redrawn. */
export function folding(summary, ...children) {
  const onclick = () => opened.delete(summary) || opened.add(summary);
  return h("details", { open: opened.has(summary) }, h("summary", { onclick }, summary), children);
}

export const redraw = () => dispatchEvent(new Event("redraw"));
export const closeSheets = () => document.querySelectorAll("dialog").forEach((dialog) => dialog.close());

export function complain(error) {
  const picture = error.picture && zoomable(`/api/drawn/${error.picture}`, t("What was found"));
  sheet(t("That did not work"), h("p.error", { role: "alert" }, sentence(error.message)), picture);
}

/**
 * A button that cannot be pressed twice while it works, and shows any error.
 * A phone that can only watch does not show it, unless `kind` has ".anyone".
 */
export function button(label, action, kind = "") {
  const element = h(`button.action${kind}`, { type: "button" }, label);
  element.addEventListener("click", async () => {
    element.disabled = true;
    holdTaps();
    try {
      await action();
    } catch (error) {
      complain(error);
    }
    element.disabled = false;
  });
  return element;
}

const TYPED_IN = "input:not([type=checkbox], [type=file], [type=range])";
const shownIn = (part, selector) => [...part.querySelectorAll(selector)].filter((one) => one.offsetParent);

/** The smallest part of the screen that holds both a field and a button. */
function formOf(input) {
  let part = input.parentElement;
  while (part && !shownIn(part, "button.action").length) part = part.matches("dialog, main") ? null : part.parentElement;
  return part;
}

// Enter goes on to a form's next field, and from the last one presses its main button, if that is evident.
addEventListener("keydown", (event) => {
  const input = event.target;
  if (event.key !== "Enter" || event.repeat || event.isComposing || event.defaultPrevented || !input.matches(TYPED_IN)) return;
  const form = formOf(input);
  if (!form) return;
  event.preventDefault(); // or else the key would also press a button in the sheet that this opens
  const fields = shownIn(form, TYPED_IN);
  const next = fields[fields.indexOf(input) + 1];
  if (next) return next.focus();
  const main = ["button.action.primary", "button.action:not(.danger)"].map((kind) => shownIn(form, kind)).find((some) => some.length === 1);
  if (!main) return;
  input.blur(); // so that what was typed is reported first
  main[0].click();
});

export function confirming(label, question, action) {
  const agree = async () => {
    await action();
    closeSheets();
  };
  return button(label, () => sheet(label, text(question), button(t("Yes, {action}", { action: language.code === "en" ? label.toLowerCase() : label }), agree, ".danger")), ".danger");
}

export function filePicker(label, accept, action, kind = "") {
  const input = h("input", { type: "file", accept, hidden: true, "aria-label": label });
  const opener = h(`button.action${kind}`, { onclick: () => input.click() }, label);
  input.addEventListener("change", async () => {
    if (!input.files.length) return;
    show(opener, t("Working…")).disabled = true;
    await action(input.files[0]).catch(complain);
    show(opener, label).disabled = false;
    input.value = "";
  });
  return [opener, input];
}

/** One of several. `options` holds pairs of a value and its label. */
export function choice(name, options, value, onchange) {
  const buttons = options.map(([own, label]) => {
    const onclick = () => {
      buttons.forEach((other) => other.setAttribute("aria-pressed", other === element));
      onchange(own);
    };
    const element = h("button", { "aria-pressed": String(own === value), onclick }, h("span", {}, label));
    return element;
  });
  return h("fieldset", {}, h("legend", {}, name), h(".row.tight", {}, buttons));
}

export const checkbox = (label, checked, onchange) =>
  h("label.check", {}, h("input", { type: "checkbox", checked, onchange: (event) => onchange(event.target.checked) }), h("span", {}, label));

export function stepper(name, value, onchange, most = 108) {
  const input = h("input", { type: "number", inputmode: "numeric", value, "aria-label": name });
  const step = (by) => {
    input.value = Math.min(most, Math.max(0, Math.round(Number(input.value)) + by));
    onchange(Number(input.value));
  };
  input.addEventListener("change", () => step(0));
  const by = (sign, word, amount) => h("button", { "aria-label": `${name}: ${word}`, onclick: () => step(amount) }, sign);
  return h("fieldset", {}, h("legend", {}, name), h(".stepper", {}, by("−", t("fewer"), -1), input, by("+", t("more"), 1)));
}

/** A picture that opens at full size when tapped. One that was not kept leaves a note. */
export function zoomable(src, caption) {
  const enlarge = () => {
    const large = h("img", { src, alt: caption, onload: () => (frame.scrollLeft = (large.width - frame.clientWidth) / 2) });
    const frame = h(".zoomed", { tabindex: 0 }, large);
    sheet(caption, frame);
  };
  const missing = () => show(figure, soft(t("{caption}: no picture was kept.", { caption })));
  const picture = h("img.view", { src, alt: caption, onclick: enlarge, onerror: missing });
  const figure = h("figure", {}, h("figcaption", {}, caption, h("small", {}, ` · ${t("tap to enlarge")}`)), picture);
  return figure;
}
