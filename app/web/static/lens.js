// Makes this phone the camera. It goes on filming whichever screen is shown.

import { button, card, h, link, screen, sentence, show, soft, text } from "./dom.js";
import { upload } from "./net.js";
import { t } from "./words.js";

const STEP_MS = 100;
const IDLE_MS = 400; // between two words with Treeferee, while it wants no pictures
const PATIENCE_MS = 2500;
const ON_THE_WAY = 2; // pictures at once; any more are never taken, so none can wait in a queue
const LONG_SIDE = 1920;
const QUALITY = 0.85;
const WANTED = { video: { facingMode: "environment", width: { ideal: LONG_SIDE }, height: { ideal: 1440 }, frameRate: { ideal: 30 } } };
const CAUSES = {
  NotAllowedError: t("the browser may not use the camera. Allow it in this site's settings, and try again"),
  NotFoundError: t("this device has no camera"),
  NotReadableError: t("another app is using the camera"),
};

const sender = (sessionStorage.sender ??= crypto.getRandomValues(new Uint32Array(2)).join("-"));
const video = Object.assign(h("video.view.live", { playsinline: true, autoplay: true, "aria-hidden": "true" }), { muted: true });
const canvas = h("canvas");
const status = h("p.big", { role: "status" }, t("This phone is not filming."));
let [timer, awake] = [null, null];
let [isWanted, isOpening, onTheWay, sentAt] = [false, false, 0, 0];

const say = (words) => status.textContent === words || show(status, words);
const isLive = () => video.srcObject?.getVideoTracks()[0].readyState === "live";

/** A phone takes away the camera and the wake lock whenever the page is hidden. */
async function open() {
  isOpening = true;
  try {
    if (!isLive()) video.srcObject = await navigator.mediaDevices.getUserMedia(WANTED);
    if (video.paused) await video.play();
    if (!awake || awake.released) awake = await navigator.wakeLock?.request("screen").catch(() => null);
  } catch (error) {
    throw new Error(CAUSES[error.name] ?? t("the camera does not start"));
  } finally {
    isOpening = false;
  }
}

function picture() {
  const scale = Math.min(1, LONG_SIDE / Math.max(video.videoWidth, video.videoHeight));
  [canvas.width, canvas.height] = [video.videoWidth, video.videoHeight].map((side) => Math.round(side * scale));
  canvas.getContext("2d").drawImage(video, 0, 0, canvas.width, canvas.height);
  // toBlob waits for the browser to be idle, which may take a second.
  const letters = atob(canvas.toDataURL("image/jpeg", QUALITY).split(",")[1]);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  return bytes;
}

async function send() {
  const canFilm = isWanted && video.videoWidth > 0;
  if (onTheWay >= ON_THE_WAY || (!canFilm && Date.now() - sentAt < IDLE_MS)) return;
  [onTheWay, sentAt] = [onTheWay + 1, Date.now()];
  try {
    const path = `/phone/picture?sender=${sender}&ms=${performance.timeOrigin + performance.now()}`;
    ({ wanted: isWanted } = await upload(path, canFilm ? picture() : "", AbortSignal.timeout(PATIENCE_MS)));
    if (timer) say(isWanted ? t("✓ Treeferee is watching.") : t("✓ Connected. No pictures are sent until they are needed."));
  } catch (error) {
    isWanted = false;
    if (timer) say(`⚠ ${sentence(error.message)} ${t("Trying again…")}`);
  }
  onTheWay -= 1;
}

function step() {
  if (document.hidden || isOpening) return;
  if (isLive() && !video.paused && !awake?.released) send();
  else open().catch((error) => say(`⚠ ${sentence(error.message)}`));
}

async function start() {
  await open();
  sessionStorage.isFilming = "yes";
  timer ??= setInterval(step, STEP_MS);
}

function stop() {
  timer = clearInterval(timer) ?? null;
  delete sessionStorage.isFilming;
  video.srcObject?.getTracks().forEach((track) => track.stop());
  awake?.release();
  say(t("This phone is not filming."));
}

export function lensScreen() {
  if (!navigator.mediaDevices) return screen(t("Be the camera"), text(t("Open this from the QR code that Camera shows. A browser lends its camera only to an https address.")), link(t("Camera"), "#/camera"));
  if (sessionStorage.isFilming && !timer) start().catch((error) => say(`⚠ ${sentence(error.message)}`));
  return screen(
    t("Be the camera"),
    card(status),
    video,
    button(t("Start filming"), start, ".primary"),
    button(t("Stop"), stop),
    soft(t("Lay the phone on a shelf or a stand, at least 60 cm up and looking down at the table. Plug it in, lock its rotation, and leave this page open.")),
    !navigator.wakeLock && soft(t("This browser cannot keep the screen on, so switch off the phone's automatic lock.")),
  );
}
