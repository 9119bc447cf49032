// Stage 2. Its position is the day.
import { DaysTracker } from "./clusters.js";
import { byId, setText } from "./dom.js";
import { Box } from "./hex.js";

// The view holds this many days to come as well, so that it doesn't shake with every frame.
const STEADY_DAYS = 4;
const LEAP_DAYS = 10;
// The marks on tiles that are about to flip, in tile radii.
const TO_BLACK_SIZE = 0.45;
const TO_WHITE_SIZE = 0.38;
// Where the curve of black tiles lies in its SVG picture.
const CURVE = { left: 5, width: 290, bottom: 84, height: 68 };

export class DaysStage {
  speeds = [1, 2, 5, 10, 20, 30, 60];
  speed = 10;
  speedUnit = "day";
  position = 0;

  #peak;
  #flips = null;

  constructor(frames) {
    this.frames = frames;
    this.last = frames.lastDay;
    this.#peak = Math.max(...frames.counts);

    const curve = frames.counts.map((_, day) => this.#onCurve(day));
    const points = curve.map(({ x, y }) => `${x},${y}`).join(" ");
    const right = this.#onCurve(this.last).x;
    const base = `${right},${CURVE.bottom} ${CURVE.left},${CURVE.bottom}`;
    byId("curve-line").setAttribute("points", points);
    byId("curve-area").setAttribute("points", `${points} ${base}`);
    setText("curve-peak", `black tiles, at most ${this.#peak}`);
    setText("curve-end", `day ${this.last}`);
  }

  seek(day) {
    this.position = day;
    this.#flips = null;
  }

  leap(sign) {
    return this.position + LEAP_DAYS * sign;
  }

  tiles() {
    return this.frames.tiles(this.position);
  }

  box() {
    const box = new Box();
    const last = Math.min(this.position + STEADY_DAYS, this.last + 1);
    for (let day = this.position; day <= last; day++) box.merge(this.frames.tiles(day).box());
    return box;
  }

  track(cluster) {
    return new DaysTracker(this, cluster);
  }

  status() {
    const { position, last } = this;
    return { unit: "Day", position, total: last, count: this.frames.counts[position] };
  }

  describe() {
    const { x, y } = this.#onCurve(this.position);
    byId("curve-now").setAttribute("cx", x);
    byId("curve-now").setAttribute("cy", y);

    const flips = this.#highlighted();
    byId("flips").hidden = !flips;
    if (!flips) return;
    setText("to-black", flips.toBlack.length);
    setText("to-white", flips.toWhite.length);
  }

  paint(painter) {
    const flips = this.#highlighted();
    if (flips) {
      painter.dots(flips.toBlack, "to-black", TO_BLACK_SIZE);
      painter.squares(flips.toWhite, "to-white", TO_WHITE_SIZE);
    }
    painter.referenceTile();
  }

  #highlighted() {
    if (!byId("highlight").checked) return null;
    this.#flips ??= this.frames.flipsAfter(this.position);
    return this.#flips;
  }

  #onCurve(day) {
    const count = this.frames.counts[day];
    return {
      x: CURVE.left + (CURVE.width * day) / Math.max(1, this.last),
      y: CURVE.bottom - (CURVE.height * count) / Math.max(1, this.#peak),
    };
  }
}
