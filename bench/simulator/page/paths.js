// Stage 1. Its position counts the characters of `steps` played so far: a digit is a step, and
// the full stop that ends each line is the flip.
import { PathsTracker } from "./clusters.js";
import { byId, element, setText } from "./dom.js";
import { Box, beside, DIRECTIONS, Tiles, tileName } from "./hex.js";

// A longer line is shown this many steps at a time.
const STEPS_SHOWN = 40;
const FLIP_OUTLINE_PIXELS = 3;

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
  #starts = [0]; // the position at which each line starts, and then the last position
  #ends = []; // the tile at which each line ends
  #box = new Box().add(0, 0);
  #black = new Map();
  #flipsDone = 0;
  #line = -1; // the line on show
  #walk;
  #tiles = new Tiles();

  constructor(steps) {
    this.last = steps.length;
    this.#lines = steps.split(".").slice(0, -1);
    for (const digits of this.#lines) {
      const walk = walkOf(digits);
      const start = this.#starts.at(-1);
      this.#starts.push(start + digits.length + ".".length);
      this.#ends.push(walk.at(digits.length));
      this.#box.merge(walk.box());
    }
    this.seek(0);
  }

  seek(position) {
    this.position = position;
    const before = this.#flipsDone;
    // Flipping a tile again undoes the flip, so going back works just like going forward.
    while (this.#starts[this.#flipsDone] > position) {
      this.#flipsDone--;
      this.#flip(this.#flipsDone);
    }
    while (this.#starts[this.#flipsDone + 1] <= position) {
      this.#flip(this.#flipsDone);
      this.#flipsDone++;
    }
    if (before !== this.#flipsDone) {
      this.#tiles = new Tiles();
      for (const { q, r } of this.#black.values()) this.#tiles.push(q, r);
    }

    // A line stays on show for its flip, until the first step of the next.
    const line = this.#justFlipped() ? this.#flipsDone - 1 : this.#flipsDone;
    if (line !== this.#line) this.#walk = walkOf(this.#lines[line] ?? "");
    this.#line = line;
  }

  /** The position of the next or previous flip. */
  leap(sign) {
    const backFromMidLine = sign < 0 && !this.#justFlipped();
    if (backFromMidLine) return this.#starts[this.#flipsDone];
    return this.#starts[this.#flipsDone + sign] ?? this.position;
  }

  tiles() {
    return this.#tiles;
  }

  box() {
    return this.#box;
  }

  track(cluster) {
    return new PathsTracker(this, cluster);
  }

  status() {
    const total = this.#lines.length;
    const position = Math.min(this.#line + 1, total);
    return { unit: "Line", position, total, count: this.#black.size };
  }

  describe() {
    const digits = this.#lines[this.#line] ?? "";
    const taken = this.#stepsTaken();
    this.#showDirections(digits, taken);

    const here = tileName(this.#walk.at(taken));
    if (this.#justFlipped()) {
      const colour = this.#black.has(here) ? "black" : "white";
      setText("walk", `The walk ends at ${here}, which flips to ${colour}.`);
    } else {
      setText("walk", `Step ${taken} of ${digits.length}, at ${here}.`);
    }
  }

  /** `progress` is how far playback has gone towards the next position. */
  paint(painter, progress) {
    const taken = this.#stepsTaken();
    painter.referenceTile();
    painter.trail(this.#walk, Math.min(taken + progress, this.#walk.length - 1));
    if (this.#justFlipped()) painter.outline(this.#walk.at(taken), "to-white", FLIP_OUTLINE_PIXELS);
  }

  /** Shows the part of the line that holds the latest step, as text and as a row of chips. */
  #showDirections(digits, taken) {
    const latest = Math.max(0, taken - 1);
    const first = latest - (latest % STEPS_SHOWN);
    const end = first + STEPS_SHOWN;
    const names = Array.from(digits.slice(first, end), (digit) => DIRECTIONS[digit].name);
    const before = first > 0 ? "…" : "";
    const after = end < digits.length ? "…" : "";
    setText("line-text", before + names.join("") + after);

    const current = taken - first - 1;
    const chips = names.map((name, i) => {
      const chip = element("li", name, i < current ? "walked" : "");
      if (i === current) chip.setAttribute("aria-current", "step");
      return chip;
    });
    byId("directions").replaceChildren(...chips);
  }

  #flip(line) {
    const tile = this.#ends[line];
    const name = tileName(tile);
    if (this.#black.has(name)) {
      this.#black.delete(name);
    } else {
      this.#black.set(name, tile);
    }
  }

  #justFlipped() {
    return this.position > 0 && this.position === this.#starts[this.#flipsDone];
  }

  #stepsTaken() {
    return Math.min(this.position - this.#starts[this.#line], this.#walk.length - 1);
  }
}
