// Stage 1. Its position counts the characters of `steps` played so far: a digit is a step, and
// the full stop that ends each line is the flip.
import { byId, element, setText } from "./dom.js";
import { Box, beside, DIRECTIONS, Tiles, tileName } from "./hex.js";

// A longer line is shown this many steps at a time.
const STEPS_SHOWN = 40;

function walkOf(digits) {
  const walk = new Tiles();
  let tile = { q: 0, r: 0 };
  walk.push(0, 0);
  for (const digit of digits) {
    tile = beside(tile, DIRECTIONS[digit]);
    walk.push(tile.q, tile.r);
  }
  return walk;
}

export class PathsStage {
  speeds = [1, 2, 5, 10, 30, 100, 1000];
  speed = 5;
  speedUnit = "step";
  position = 0;

  #lines;
  #starts = [0];
  #ends = [];
  #box = new Box().add(0, 0);
  #black = new Map();
  #flipsDone = 0;
  #line = -1;
  #walk;
  #tiles = new Tiles();

  constructor(steps) {
    this.last = steps.length;
    this.#lines = steps.split(".").slice(0, -1);
    for (const digits of this.#lines) {
      const walk = walkOf(digits);
      this.#starts.push(this.#starts.at(-1) + digits.length + 1);
      this.#ends.push(walk.at(digits.length));
      this.#box.merge(walk.box());
    }
    this.seek(0);
  }

  seek(position) {
    this.position = position;
    const before = this.#flipsDone;
    while (this.#starts[this.#flipsDone] > position) this.#flip(--this.#flipsDone);
    while (this.#starts[this.#flipsDone + 1] <= position) this.#flip(this.#flipsDone++);
    if (before !== this.#flipsDone) {
      this.#tiles = new Tiles();
      for (const { q, r } of this.#black.values()) this.#tiles.push(q, r);
    }

    // A line stays on show for its flip, until the first step of the next.
    const line = this.#flipsDone - (this.#justFlipped() ? 1 : 0);
    if (line !== this.#line) this.#walk = walkOf(this.#lines[line] ?? "");
    this.#line = line;
  }

  /** The position of the next or previous flip. */
  leap(sign) {
    const midLine = sign < 0 && !this.#justFlipped();
    return this.#starts[this.#flipsDone + (midLine ? 0 : sign)] ?? this.position;
  }

  tiles() {
    return this.#tiles;
  }

  box() {
    return this.#box;
  }

  status() {
    const total = this.#lines.length;
    const count = this.#black.size;
    return { unit: "Line", position: Math.min(this.#line + 1, total), total, count };
  }

  describe() {
    const digits = this.#lines[this.#line] ?? "";
    const taken = this.#stepsTaken();
    const first = Math.floor(Math.max(0, taken - 1) / STEPS_SHOWN) * STEPS_SHOWN;
    const names = [...digits.slice(first, first + STEPS_SHOWN)].map((d) => DIRECTIONS[d].name);
    const more = first + STEPS_SHOWN < digits.length;
    setText("line-text", `${first ? "…" : ""}${names.join("")}${more ? "…" : ""}`);

    const current = taken - first - 1;
    const chips = names.map((name, i) => element("li", name, i < current ? "walked" : ""));
    chips[current]?.setAttribute("aria-current", "step");
    byId("directions").replaceChildren(...chips);

    const here = tileName(this.#walk.at(taken));
    const flip = `The walk ends at ${here}, which flips to ${this.#black.has(here) ? "black" : "white"}.`;
    setText("walk", this.#justFlipped() ? flip : `Step ${taken} of ${digits.length}, at ${here}.`);
  }

  /** `progress` is how far playback has gone towards the next position. */
  paint(painter, progress) {
    const taken = this.#stepsTaken();
    painter.referenceTile();
    painter.trail(this.#walk, Math.min(taken + progress, this.#walk.length - 1));
    if (this.#justFlipped()) painter.outline(this.#walk.at(taken), "to-white", 3);
  }

  #flip(line) {
    const name = tileName(this.#ends[line]);
    if (!this.#black.delete(name)) this.#black.set(name, this.#ends[line]);
  }

  #justFlipped() {
    return this.position > 0 && this.position === this.#starts[this.#flipsDone];
  }

  #stepsTaken() {
    return Math.min(this.position - this.#starts[this.#line], this.#walk.length - 1);
  }
}
