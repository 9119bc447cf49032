// Reads the frames that simulator.c wrote. Nothing here knows the rule: a tile is about to flip
// when the next frame says so.
import { Tiles } from "./hex.js";

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const DIGIT_VALUES = Object.fromEntries([...DIGITS].map((digit, value) => [digit, value]));

function decodeTiles(text) {
  let at = 0;
  function number() {
    let value = 0;
    for (let scale = 1; ; scale *= 32) {
      const digit = DIGIT_VALUES[text[at++]];
      value += (digit & 31) * scale;
      if (digit < 32 || at >= text.length) return value;
    }
  }
  function signed() {
    const value = number();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  const tiles = new Tiles();
  for (let q = 0, r = 0; at < text.length; tiles.push(q, r)) {
    const gap = number();
    if (gap === 0) r += signed();
    q += gap || signed();
  }
  return tiles;
}

/** The tiles of `these` that are not in `those`. Both are in reading order. */
function without(these, those) {
  const rest = new Tiles();
  for (let i = 0, j = 0; i < these.length; i++) {
    const q = these.q[i];
    const r = these.r[i];
    while (j < those.length && (those.r[j] - r || those.q[j] - q) < 0) j++;
    if (those.q[j] !== q || those.r[j] !== r) rest.push(q, r);
  }
  return rest;
}

export class Frames {
  #encoded;
  #recent = new Map();

  constructor(frames) {
    this.#encoded = frames.map(([, tiles]) => tiles);
    // The final frame is there only to say what flips after the last day.
    this.counts = frames.slice(0, -1).map(([count]) => count);
    this.lastDay = this.counts.length - 1;
  }

  tiles(day) {
    if (!this.#recent.has(day)) {
      if (this.#recent.size >= 16) this.#recent.delete(this.#recent.keys().next().value);
      this.#recent.set(day, decodeTiles(this.#encoded[day]));
    }
    return this.#recent.get(day);
  }

  isBlack(day, tile) {
    const { q, r } = this.tiles(day);
    return q.some((each, i) => each === tile.q && r[i] === tile.r);
  }

  flipsAfter(day) {
    const today = this.tiles(day);
    const tomorrow = this.tiles(day + 1);
    return { toBlack: without(tomorrow, today), toWhite: without(today, tomorrow) };
  }
}
