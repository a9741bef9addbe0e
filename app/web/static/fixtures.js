// Saving a call as a test, checking the tests, and reporting a call. Each is a replay, which takes a while.

import { button, card, confirming, folding, h, link, row, screen, sentence, sheet, show, soft, stack, text, zoomable } from "./dom.js";
import { get, post } from "./net.js";
import { t } from "./words.js";

const POLL_MS = 700;

export const size = (bytes) => (bytes < 1e9 ? `${Math.ceil(bytes / 1e6)}\u00a0MB` : `${(bytes / 1e9).toFixed(1)}\u00a0GB`);

async function errand(path, body) {
  const { errand: key } = await post(path, body);
  for (;;) {
    const { answer } = await get(`/errands/${key}`);
    if (answer?.error) throw new Error(answer.error);
    if (answer) return answer;
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
}

/** A sheet that waits for an errand, and then shows what `done` makes of its answer. */
function waitingFor(name, path, body, done) {
  const news = h(".stack", { role: "status" }, soft(t("Replaying it. That may take as long as it took to play, and goes on if you close this.")));
  sheet(name, news);
  errand(path, body).then(
    (answer) => show(news, done(answer)),
    (error) => show(news, h("p.error", {}, sentence(error.message))),
  );
}

export function fixtureButton(label, game, position) {
  const done = ({ verdict }) => [h("p.big", {}, t("Saved as a test")), text(verdict), soft(t("It shows your home and the publisher's art, so watch it before you share it.")), link(t("Saved tests"), "#/files/tests")];
  return button(label, () => waitingFor(label, `/games/${game}/fixture`, { position }, done));
}

function reportButton(game, position) {
  const label = t("Report this call");
  const done = ({ name, verdict }) => [text(verdict), link(t("See what is in the report"), `#/report/${encodeURIComponent(name)}`, ".primary")];
  return button(label, () => waitingFor(label, `/games/${game}/report/${position}`, {}, done));
}

export const testOrReport = (game, position) => row(fixtureButton(t("Save it as a test"), game, position), reportButton(game, position));

/** For a list of tests: a place for each one's result, and a button that fills them in. */
export function checking(names) {
  const results = Object.fromEntries(names.map((name) => [name, stack()]));
  const total = h("p.big", { role: "status" });
  const checkAll = async () => {
    const sum = { calls: 0, right: 0, then: 0 };
    show(total, t("Replaying…"));
    for (const [name, place] of Object.entries(results)) {
      if (!place.isConnected) return;
      show(place, soft(t("Replaying…")));
      try {
        const result = await errand(`/files/tests/named/${encodeURIComponent(name)}/check`);
        for (const count of Object.keys(sum)) sum[count] += result[count];
        show(place, text(`${result.is_worse ? "⚠ " : ""}${result.text}`));
      } catch (error) {
        show(place, h("p.error", {}, sentence(error.message)));
      }
    }
    show(total, t("{then} of {calls} when made, {now} of {calls} now.", { ...sum, now: sum.right }));
  };
  return { results, all: [button(t("Check these tests"), checkAll, ".primary"), soft(t("They are replayed with Treeferee and your decks as they are today.")), total] };
}

async function reportFile(path, { name, about }) {
  const src = `/api${path}/${name}`;
  if (name.endsWith(".jpg")) return zoomable(src, about);
  if (name.startsWith("video")) return [text(about), h("video.view", { src, controls: true, playsinline: true, "aria-label": about })];
  if (name.endsWith(".json")) return folding(about, h("pre", { tabindex: 0 }, await (await fetch(src)).text()));
  return text(about);
}

export async function reportScreen(name) {
  const [path, stored] = [`/reports/${encodeURIComponent(name)}`, `/files/reports/named/${encodeURIComponent(name)}`];
  const { files } = await get(path);
  const remove = () => post(`${stored}/delete`).then(() => location.replace("#/files/reports"));
  return screen(
    t("The report"),
    text(t("This is all that is in it. The players' names are replaced. Nothing has been sent: whom you give it to is up to you.")),
    await Promise.all(files.map(async (file) => card(h("small", {}, file.name), await reportFile(path, file)))),
    link(t("Download it ({size})", { size: size(files.reduce((sum, file) => sum + file.bytes, 0)) }), `/api${stored}`, ".primary"),
    confirming(t("Delete"), t("It can be made again as long as its game's recording is kept."), remove),
  );
}
