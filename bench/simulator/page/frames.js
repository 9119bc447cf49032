// Reads the frames that simulator.c wrote. Nothing here knows the rule: a tile is about to flip
// when the next frame says so.
import { Tiles } from "./hex.js";

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const DIGIT_VALUES = Object.fromEntries([...DIGITS].map((digit, value) => [digit, value]));
// These three are explained in simulator.c.
const NUMBER_BASE = 32;
const MORE_DIGITS = 32;
const NEW_ROW = 0;

const FRAMES_KEPT = 16; // decoded; the others stay as text

function decodeTiles(text) {
  let at = 0;

  function readNumber() {
    let value = 0;
    let weight = 1;
    while (at < text.length) {
      const digit = DIGIT_VALUES[text[at]];
      at++;
      value += (digit % NUMBER_BASE) * weight;
      if (digit < MORE_DIGITS) break;
      weight *= NUMBER_BASE;
    }
    return value;
  }

  /** Reads 0, 1, 2, 3, 4 as 0, -1, 1, -2, 2. */
  function readSigned() {
    const zigzag = readNumber();
    if (zigzag % 2 === 0) return zigzag / 2;
    return -(zigzag + 1) / 2;
  }

  const tiles = new Tiles();
  let q = 0;
  let r = 0;
  while (at < text.length) {
    const gap = readNumber();
    if (gap === NEW_ROW) {
      r += readSigned();
      q += readSigned();
    } else {
      q += gap;
    }
    tiles.push(q, r);
  }
  return tiles;
}

/** Whether the tile at `index` comes before (q, r) in reading order. */
function comesBefore(tiles, index, q, r) {
  if (tiles.r[index] !== r) return tiles.r[index] < r;
  return tiles.q[index] < q;
}

/** The tiles of `these` that are not in `those`. Both are in reading order. */
function without(these, those) {
  const rest = new Tiles();
  let j = 0;
  for (let i = 0; i < these.length; i++) {
    const q = these.q[i];
    const r = these.r[i];
    while (j < those.length && comesBefore(those, j, q, r)) j++;
    const inBoth = those.q[j] === q && those.r[j] === r;
    if (!inBoth) rest.push(q, r);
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
      if (this.#recent.size >= FRAMES_KEPT) {
        const [oldest] = this.#recent.keys();
        this.#recent.delete(oldest);
      }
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
