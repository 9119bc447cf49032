// Axial coordinates, as in layoutbench.h. On the plane a hexagon's corners are 1 from its centre,
// and y grows southward.

export const TILE_WIDTH = Math.sqrt(3);
export const ROW_HEIGHT = 1.5;

/** In the order of the digits in the page's steps. */
export const DIRECTIONS = [
  { name: "e", q: 1, r: 0 },
  { name: "se", q: 0, r: 1 },
  { name: "sw", q: -1, r: 1 },
  { name: "w", q: -1, r: 0 },
  { name: "nw", q: 0, r: -1 },
  { name: "ne", q: 1, r: -1 },
];

export const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
export const planeX = (q, r) => TILE_WIDTH * (q + r / 2);
export const planeY = (r) => ROW_HEIGHT * r;
export const tileName = ({ q, r }) => `(${q}, ${r})`;
export const beside = (tile, direction) => ({ q: tile.q + direction.q, r: tile.r + direction.r });

/** The tile that covers a point: the one with the nearest centre, in the row above or below. */
export function tileAt({ x, y }) {
  const inRow = (r) => ({ q: Math.round(x / TILE_WIDTH - r / 2), r });
  const distance = ({ q, r }) => Math.hypot(planeX(q, r) - x, planeY(r) - y);
  const above = inRow(Math.floor(y / ROW_HEIGHT));
  const below = inRow(above.r + 1);
  return distance(above) <= distance(below) ? above : below;
}

/** A rectangle on the plane that grows to hold the centres of tiles. */
export class Box {
  left = Infinity;
  right = -Infinity;
  top = Infinity;
  bottom = -Infinity;

  get empty() {
    return this.left > this.right;
  }

  get centre() {
    return { x: (this.left + this.right) / 2, y: (this.top + this.bottom) / 2 };
  }

  get diagonal() {
    return Math.hypot(this.right - this.left, this.bottom - this.top);
  }

  /** The gap is 0 between boxes that overlap. */
  gapTo(other) {
    const across = Math.max(this.left - other.right, 0, other.left - this.right);
    const down = Math.max(this.top - other.bottom, 0, other.top - this.bottom);
    return Math.hypot(across, down);
  }

  add(q, r) {
    const x = planeX(q, r);
    const y = planeY(r);
    return this.merge({ left: x, right: x, top: y, bottom: y });
  }

  merge(other) {
    this.left = Math.min(this.left, other.left);
    this.right = Math.max(this.right, other.right);
    this.top = Math.min(this.top, other.top);
    this.bottom = Math.max(this.bottom, other.bottom);
    return this;
  }
}

/** A list of tiles, as two arrays. */
export class Tiles {
  q = [];
  r = [];
  #box = null;

  get length() {
    return this.q.length;
  }

  at(index) {
    return { q: this.q[index], r: this.r[index] };
  }

  push(q, r) {
    this.q.push(q);
    this.r.push(r);
  }

  /** The box is worked out only once, so call this only when the list is whole. */
  box() {
    if (!this.#box) {
      this.#box = new Box();
      for (let i = 0; i < this.length; i++) this.#box.add(this.q[i], this.r[i]);
    }
    return this.#box;
  }
}
