// Makes this phone the camera. It goes on filming whichever screen is shown.

import { canStayAwake, stayAwake } from "./awake.js";
import { button, card, h, link, screen, sentence, show, soft, stack, text } from "./dom.js";
import { live, uploadWithin } from "./net.js";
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

const sender = (sessionStorage.sender ??= crypto.randomUUID());
const video = Object.assign(h("video.view.live", { playsinline: true, autoplay: true, "aria-hidden": "true" }), { muted: true });
const canvas = h("canvas");
const status = h("p.big", { role: "status" }, t("This phone is not filming."));
const control = stack();
let timer = null;
let [isWanted, isOpening, onTheWay, sentAt] = [false, false, 0, 0];

const say = (words) => status.textContent === words || show(status, words);
const warn = (error) => say(`⚠ ${sentence(error.message)}`);
const isLive = () => video.srcObject?.getVideoTracks()[0].readyState === "live";

/** A phone takes away the camera whenever the page is hidden. */
async function open() {
  isOpening = true;
  try {
    if (!isLive()) video.srcObject = await navigator.mediaDevices.getUserMedia(WANTED);
    if (video.paused) await video.play();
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
    ({ wanted: isWanted } = await uploadWithin(PATIENCE_MS, path, canFilm ? picture() : ""));
    if (timer) say(isWanted ? t("✓ Treeferee is watching.") : t("✓ Connected. No pictures are sent until they are needed."));
  } catch (error) {
    isWanted = false;
    if (error.needs_pin) {
      stop();
      warn(error);
    }
    if (timer) say(`⚠ ${sentence(error.message)} ${t("Trying again…")}`);
  }
  onTheWay -= 1;
}

function step() {
  if (document.hidden || isOpening) return;
  if (isLive() && !video.paused) send();
  else open().catch(warn);
}

/** One button at a time. A phone that is filming needs no PIN to go on, or to stop. */
function drawControl() {
  if (timer) show(control, button(t("Stop"), stop, ".anyone"));
  else if (live.state?.may_change) show(control, button(t("Start filming"), start, ".primary"));
  else show(control, link(t("Enter the PIN"), "#/more", ".primary"));
}

async function start() {
  stayAwake("filming", true); // now, since the tap is over once the camera has been allowed
  await open().catch((error) => {
    stayAwake("filming", false);
    throw error;
  });
  sessionStorage.isFilming = "yes";
  timer ??= setInterval(step, STEP_MS);
  drawControl();
}

function stop() {
  clearInterval(timer);
  timer = null;
  delete sessionStorage.isFilming;
  video.srcObject?.getTracks().forEach((track) => track.stop());
  stayAwake("filming", false);
  say(t("This phone is not filming."));
  drawControl();
}

export function lensScreen() {
  if (!live.state.phone && !timer) return screen(t("Be the camera"), text(sentence(t("Treeferee is using another camera"))), link(t("Camera"), "#/camera"));
  drawControl();
  return screen(
    t("Be the camera"),
    card(status),
    video,
    control,
    soft(t("Lay the phone on a shelf or a stand, at least 60 cm up and looking down at the table. Plug it in, lock its rotation, and leave this page open.")),
    !canStayAwake && soft(t("This browser cannot keep the screen on, so switch off the phone's automatic lock.")),
  );
}

// The page reloads by itself when the language is changed, on whichever screen it is.
if (sessionStorage.isFilming) start().catch(warn);
