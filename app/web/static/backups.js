// Backing everything up, and restoring it.

import { button, card, closeSheets, filePicker, link, row, sheet, soft, text } from "./dom.js";
import { get, upload } from "./net.js";
import { t } from "./words.js";

/** `path` takes a backup, or names one that Treeferee holds. */
export async function restore(path, file) {
  const send = async (query) => {
    await upload(path + query, file);
    closeSheets();
    sheet(t("Restored"), text(t("The settings take effect when Treeferee next starts.")), link(t("Past games"), "#/history", ".primary"));
  };
  if (!(await get("/restore")).replaces) return send("");
  const loss = t("This replaces your games, decks and saved tests, and ends any game that is being played. A copy of them is kept under More.");
  sheet(t("Are you sure?"), text(loss), button(t("Yes, restore it"), () => send("?sure"), ".danger"), button(t("No, leave it"), closeSheets));
}

export const backups = () =>
  card(
    soft(t("One file holds your games, decks, settings and saved tests. Keep it private.")),
    row(link(t("Back everything up"), "/api/backup"), filePicker(t("Restore everything"), ".zip,application/zip", (file) => restore("/restore", file))),
    link(t("What a restore replaced"), "#/files/replaced"),
  );
