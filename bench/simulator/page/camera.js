// Which part of the plane the canvas shows, and the gestures that change it.
import { reducedMotion } from "./dom.js";
import { Box, planeX, planeY, tileAt } from "./hex.js";

const MIN_SCALE = 1e-6;
const MAX_SCALE = 120;
const MAX_FITTED_SCALE = 36;
const FIT_MARGIN = 3;
const BUTTONS_PIXELS = 48; // along the bottom edge; a fitted view keeps clear of them
const NEIGHBOURS_REACH = 2.7; // from a tile's centre to the far side of its neighbours
const GLIDE_SECONDS = 0.09;
const TAP_PIXELS = 6;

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
    const { x, y, width, height, scale } = this;
    return { x: x + (left - width / 2) / scale, y: y + (top - height / 2) / scale };
  }

  pan(right, down) {
    this.subject = null;
    this.x += right / this.scale;
    this.y += down / this.scale;
  }

  /** The point under (left, top) stays where it is, as far as that keeps a pinned tile in view. */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const keep = this.pinned && this.#shows(this.pinned, this);
    const anchor = this.toPlane(left, top);
    this.scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale * factor));
    this.pan(this.screenX(anchor.x) - left, this.screenY(anchor.y) - top);
    if (keep) this.reveal(this.pinned);
  }

  /** Pans just enough to bring a tile and its neighbours into view. */
  reveal({ q, r }) {
    const excess = (at, size) => {
      const margin = Math.min(size / 2, Math.max(0.1 * size, NEIGHBOURS_REACH * this.scale));
      return at - Math.min(size - margin, Math.max(margin, at));
    };
    const right = excess(this.screenX(planeX(q, r)), this.width);
    const down = excess(this.screenY(planeY(r)), this.height - BUTTONS_PIXELS);
    if (right || down) this.pan(right, down);
  }

  /** That tile if the view will show it, or else the one in the middle of the view. */
  inSight(tile) {
    const goal = this.subject ? this.#fitted(this.subject()) : this;
    if (this.#shows(tile, goal)) return tile;
    return tileAt(this.subject?.().empty === false ? this.subject().centre : goal);
  }

  /** Moves towards the subject, and says whether there is further to go. */
  follow(seconds) {
    if (!this.subject) return false;
    let goal = this.#fitted(this.subject());
    if (this.pinned && !this.#shows(this.pinned, goal)) {
      goal = this.#fitted(new Box().merge(this.subject()).add(this.pinned.q, this.pinned.r));
    }
    const pixels = Math.hypot(goal.x - this.x, goal.y - this.y) * Math.max(this.scale, goal.scale);
    const zoom = goal.scale / this.scale;
    const arrived = pixels < 0.5 && Math.abs(zoom - 1) < 0.002;
    const tooFarToGlide = pixels > 4 * this.width;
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

  /** Whether any of a tile is on screen from a viewpoint. */
  #shows({ q, r }, { x, y, scale }) {
    const within = (offset, pixels) => (Math.abs(offset) - 1) * scale < pixels / 2;
    return within(planeX(q, r) - x, this.width) && within(planeY(r) - y, this.height);
  }

  #fitted(box) {
    const { left, right, top, bottom } = box.empty ? new Box().add(0, 0) : box;
    const room = (pixels, span) => (0.92 * pixels) / (span + 2 * FIT_MARGIN);
    const height = Math.max(1, this.height - BUTTONS_PIXELS);
    const fitting = Math.min(room(this.width, right - left), room(height, bottom - top));
    const scale = Math.min(fitting, MAX_FITTED_SCALE);
    return { x: (left + right) / 2, y: (top + bottom + BUTTONS_PIXELS / scale) / 2, scale };
  }
}

/** Drag pans, the wheel or a pinch zooms, and `hover` and `tap` are called with a tile. */
export function attachGestures(canvas, camera, { moved, hover, tap }) {
  const held = new Map();
  const place = (event) => ({ left: event.offsetX, top: event.offsetY });
  const apart = (a, b) => Math.max(1, Math.hypot(a.left - b.left, a.top - b.top));
  const under = (event) => tileAt(camera.toPlane(event.offsetX, event.offsetY));
  let dragging = false;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, place(event));
    dragging = held.size > 1;
  });

  canvas.addEventListener("pointermove", (event) => {
    const from = held.get(event.pointerId);
    if (!from) return hover(under(event));
    const to = place(event);
    dragging ||= apart(from, to) > TAP_PIXELS;
    if (!dragging) return;
    held.set(event.pointerId, to);
    const other = [...held.values()].find((finger) => finger !== to);
    camera.pan((from.left - to.left) / held.size, (from.top - to.top) / held.size);
    if (other) {
      const factor = apart(to, other) / apart(from, other);
      camera.zoom(factor, (to.left + other.left) / 2, (to.top + other.top) / 2);
    }
    moved();
  });

  canvas.addEventListener("pointerup", (event) => {
    if (held.delete(event.pointerId) && !dragging) tap(under(event));
  });
  canvas.addEventListener("pointercancel", (event) => held.delete(event.pointerId));

  function wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    camera.zoom(Math.exp(-pixels / 400), event.offsetX, event.offsetY);
    moved();
  }
  canvas.addEventListener("wheel", wheel, { passive: false });
}
