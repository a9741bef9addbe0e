// Part of a photo, turned upright, with cards that can be tapped. Nothing is written over a card.

import { svg } from "./dom.js";

const MARGIN = 0.15; // of a card's height

const middle = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
const downwards = ({ corners: [a, b, c, d] }) => [0, 1].map((axis) => (c[axis] + d[axis] - a[axis] - b[axis]) / 2);

/** In the order in which a close-up shows them, and then those that are in no photo. */
export function leftToRight(cards) {
  const seen = cards.filter(({ spot }) => spot);
  const [dx, dy] = middle(seen.map(({ spot }) => downwards(spot)));
  const along = ({ spot }) => middle(spot.corners)[0] * dy - middle(spot.corners)[1] * dx;
  return [...seen.sort((one, other) => along(one) - along(other)), ...cards.filter(({ spot }) => !spot)];
}

/** Each mark has a `spot`, and may have a `kind`, a `sign`, and a `name` with an `onclick`. */
function outline({ spot, kind, sign, name, onclick }, turn, size) {
  const points = spot.corners.map(turn);
  const [x, y] = middle(points);
  const onkeydown = (event) => event.key === "Enter" && onclick();
  const tappable = onclick ? { role: "button", tabindex: 0, "aria-label": name, onclick, onkeydown } : {};
  return svg("g", { class: kind, ...tappable }, svg("polygon", { points: points.join(" ") }), sign && svg("text", { x, y, "font-size": 0.45 * size }, sign));
}

function panel(photo, marks, { small, whole }) {
  const [dx, dy] = middle(marks.map(({ spot }) => downwards(spot)));
  const angle = whole ? 0 : Math.atan2(dx, dy);
  const turn = ([x, y]) => [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
  const size = Math.hypot(...downwards(marks[0].spot));
  const points = marks.flatMap(({ spot }) => spot.corners.map(turn));
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const along = points.map((point) => point[axis]);
    return [Math.min(...along) - MARGIN * size, Math.max(...along) + MARGIN * size];
  });
  return svg(
    "svg",
    { class: small ? "close-up small" : "close-up", viewBox: [left, top, right - left, bottom - top].join(" ") },
    svg("image", { href: photo.address, width: photo.width, height: photo.height, transform: `rotate(${(angle * 180) / Math.PI})` }),
    marks.map((mark) => outline(mark, turn, size)),
  );
}

/** One picture for each photo that holds any of the marks. A later mark lies on top. */
export function closeUps(photos, marks, options = {}) {
  return photos.map((photo, number) => {
    const own = marks.filter(({ spot }) => spot?.photo === number);
    return photo.address && own.length > 0 && panel(photo, own, options);
  });
}
