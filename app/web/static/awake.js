// Keeps the screen on while this phone films or speaks, neither of which it can do asleep.

export const canStayAwake = "wakeLock" in navigator;
const reasons = new Set();
let lock = null;
let isAsking = false;

async function follow() {
  if (isAsking || !canStayAwake) return;
  if (reasons.size && !document.hidden && (!lock || lock.released)) {
    isAsking = true;
    lock = await navigator.wakeLock.request("screen").catch(() => null);
    isAsking = false;
  }
  if (!reasons.size) lock?.release();
}

/** The screen stays on for as long as there is any reason. */
export function stayAwake(reason, isNeeded) {
  if (isNeeded) reasons.add(reason);
  else reasons.delete(reason);
  follow();
}

// The lock is lost whenever the page is hidden, and an iPhone may grant it again only in a tap.
document.addEventListener("visibilitychange", follow);
addEventListener("click", follow);
