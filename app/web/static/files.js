// Recordings, saved tests, reports, and what a restore has replaced.

import { restore } from "./backups.js";
import { button, clock, confirming, h, link, redraw, row, screen, sentence, soft, text, title } from "./dom.js";
import { checking, size } from "./fixtures.js";
import { get, post } from "./net.js";
import { dateAndTime, t } from "./words.js";

const KINDS = {
  recordings: { title: t("Recordings"), none: t("None yet. Recording is switched on under More."), loss: t("Its game stays under Past games, but can no longer be saved as a test.") },
  tests: { title: t("Saved tests"), none: t("None yet. A recorded game can be saved as a test."), loss: t("It can be saved again as long as its game's recording is kept.") },
  reports: { title: t("Reports"), none: t("None yet. A call of a recorded game can be reported."), loss: t("It can be made again as long as its game's recording is kept.") },
  replaced: { title: t("What a restore replaced"), none: t("Nothing so far."), loss: t("Its games and decks cannot be brought back.") },
};

/** The page knows a call by its time, and not by the number in the file's name. */
function called({ name, t: time }) {
  const [, game, call] = name.match(/^game-(\d+)(-call-\d+)?/) ?? [];
  if (/^\d{8}-/.test(name)) return t("Games, decks and settings");
  if (!game) return name.startsWith("table-") ? t("The table") : name;
  if (!call) return t("Game {game}", { game });
  return time === undefined ? t("Game {game}, one call", { game }) : t("Game {game}, the call at {time}", { game, time: clock(time) });
}

export async function filesScreen(kind, wanted) {
  const { files, page, pages, free_bytes: free, no_downloads: noDownloads } = await get(`/files/${encodeURIComponent(kind)}/pages/${Number(wanted) || 1}`);
  const checks = kind === "tests" && files.length > 0 && checking(files.map((file) => file.name));
  const entry = (file) => {
    const path = `/files/${kind}/named/${encodeURIComponent(file.name)}`;
    const saved = dateAndTime(file.saved);
    const remove = confirming(t("Delete"), `${t("Delete {name}, of {date}, for good?", { name: called(file), date: saved })} ${KINDS[kind].loss}`, () => post(`${path}/delete`).then(redraw));
    const download = !noDownloads && (kind === "reports" ? link(t("Open"), `#/report/${encodeURIComponent(file.name)}`) : link(t("Download"), `/api${path}`));
    return h(".card.stack.file", {}, h("p", {}, h("b", {}, called(file)), h("br"), file.game && [`${title(file.game.game)} · ${file.game.players.join(", ")}`, h("br")], h("small", {}, `${saved} · ${size(file.bytes)}`)), checks && checks.results[file.name], file.in_use ? soft(t("Being recorded now.")) : row(kind === "replaced" && button(t("Bring it back"), () => restore(`${path}/restore`)), download, remove));
  };
  return screen(
    KINDS[kind].title,
    kind !== "replaced" && soft(t("They show your home and the publisher's art, so watch one before you share it. {size} is free.", { size: size(free) })),
    noDownloads && h(".notice", {}, sentence(noDownloads)),
    checks && checks.all,
    files.length ? files.map(entry) : text(KINDS[kind].none),
    pages > 1 && [soft(t("Page {page} of {pages}", { page, pages })), row(page > 1 && link(t("Newer"), `#/files/${kind}/${page - 1}`), page < pages && link(t("Older"), `#/files/${kind}/${page + 1}`))],
  );
}
