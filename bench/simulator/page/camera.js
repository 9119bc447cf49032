// Which part of the plane the canvas shows.
import { reducedMotion } from "./dom.js";
import { Box, clamp, planeX, planeY, tileAt } from "./hex.js";

const MIN_SCALE = 1e-6;
const MAX_SCALE = 120;
const MAX_FITTED_SCALE = 36;
const FIT_MARGIN = 3; // around the subject, in tile radii
const FIT_SHARE = 0.92; // of the canvas, for the subject and its margin
const BUTTONS_PIXELS = 48; // along the bottom edge; a fitted view keeps clear of them
const NEIGHBOURS_REACH = 2.7; // from a tile's centre to the far side of its neighbours
const EDGE_SHARE = 0.1; // of the canvas; a revealed tile is at least this far from each edge
const GLIDE_SECONDS = 0.09;
const LONGEST_GLIDE = 4; // in widths of the canvas; the camera jumps to anything further away
// A glide ends when what is left of it is too small to see.
const ARRIVED_PIXELS = 0.5;
const ARRIVED_ZOOM = 0.002;

export class Camera {
  x = 0;
  y = 0;
  scale = MAX_FITTED_SCALE; // pixels from a hexagon's centre to a corner
  width = 1;
  height = 1;
  /** Returns the box to keep in view; null once the user has moved the camera. */
  subject = null;
  /** A tile that neither zooming nor following may lose, or null. */
  pinned = null;

  screenX(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  screenY(y) {
    return (y - this.y) * this.scale + this.height / 2;
  }

  toPlane(left, top) {
    return {
      x: this.x + (left - this.width / 2) / this.scale,
      y: this.y + (top - this.height / 2) / this.scale,
    };
  }

  pan(right, down) {
    this.subject = null;
    this.x += right / this.scale;
    this.y += down / this.scale;
  }

  /** The point under (left, top) stays where it is, as far as that keeps a pinned tile in view. */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const pinWasInView = this.pinned && this.#shows(this.pinned, this);
    const anchor = this.toPlane(left, top);
    this.scale = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE);
    this.pan(this.screenX(anchor.x) - left, this.screenY(anchor.y) - top);
    if (pinWasInView) this.reveal(this.pinned);
  }

  /** Pans just enough to bring a tile and its neighbours into view. */
  reveal({ q, r }) {
    const right = this.#beyondMargin(this.screenX(planeX(q, r)), this.width);
    const down = this.#beyondMargin(this.screenY(planeY(r)), this.height - BUTTONS_PIXELS);
    if (right || down) this.pan(right, down);
  }

  /** Returns that tile if the view will show it, or else the one in the middle of the view. */
  inSight(tile) {
    const box = this.subject?.();
    const goal = box ? this.#fitted(box) : this;
    if (this.#shows(tile, goal)) return tile;
    if (box && !box.empty) return tileAt(box.centre);
    return tileAt(goal);
  }

  /** Moves towards the subject, and says whether there is further to go. */
  follow(seconds) {
    if (!this.subject) return false;
    const goal = this.#goal();
    const distance = Math.hypot(goal.x - this.x, goal.y - this.y);
    const pixels = distance * Math.max(this.scale, goal.scale);
    const zoom = goal.scale / this.scale;
    const arrived = pixels < ARRIVED_PIXELS && Math.abs(zoom - 1) < ARRIVED_ZOOM;
    const tooFarToGlide = pixels > LONGEST_GLIDE * this.width;
    if (arrived || tooFarToGlide || reducedMotion.matches) {
      Object.assign(this, goal);
      return false;
    }
    const part = 1 - Math.exp(-seconds / GLIDE_SECONDS);
    this.x += (goal.x - this.x) * part;
    this.y += (goal.y - this.y) * part;
    this.scale *= zoom ** part;
    return true;
  }

  /** The viewpoint that fits the subject, widened if it would lose the pinned tile. */
  #goal() {
    const box = this.subject();
    const goal = this.#fitted(box);
    if (!this.pinned || this.#shows(this.pinned, goal)) return goal;
    const withPin = new Box().merge(box);
    withPin.add(this.pinned.q, this.pinned.r);
    return this.#fitted(withPin);
  }

  /** How far a pixel lies outside the margins of a side that is `size` pixels long. */
  #beyondMargin(pixel, size) {
    const wanted = Math.max(EDGE_SHARE * size, NEIGHBOURS_REACH * this.scale);
    const margin = Math.min(wanted, size / 2);
    return pixel - clamp(pixel, margin, size - margin);
  }

  /** Whether any of a tile is on screen from a viewpoint. */
  #shows({ q, r }, { x, y, scale }) {
    // The near edge of the tile is one radius closer than its centre.
    const across = Math.abs(planeX(q, r) - x) - 1;
    const down = Math.abs(planeY(r) - y) - 1;
    return across * scale < this.width / 2 && down * scale < this.height / 2;
  }

  #fitted(box) {
    const { left, right, top, bottom } = box.empty ? new Box().add(0, 0) : box;
    const scaleToFit = (span, pixels) => (FIT_SHARE * pixels) / (span + 2 * FIT_MARGIN);
    const clearHeight = Math.max(1, this.height - BUTTONS_PIXELS);
    const scaleAcross = scaleToFit(right - left, this.width);
    const scaleDown = scaleToFit(bottom - top, clearHeight);
    const scale = Math.min(scaleAcross, scaleDown, MAX_FITTED_SCALE);
    const buttonsHeight = BUTTONS_PIXELS / scale;
    return { x: (left + right) / 2, y: (top + bottom + buttonsHeight) / 2, scale };
  }
}
