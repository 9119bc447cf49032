// The mouse, the wheel and fingers on the canvas.
import { tileAt } from "./hex.js";

const MAIN_BUTTON = 0;
const TAP_PIXELS = 6; // a pointer that moves further than this is dragging
const WHEEL_LINE_PIXELS = 30; // for a wheel that counts in lines
const WHEEL_ZOOM_PIXELS = 400; // turning the wheel this far zooms by a factor of e

function placeOf(event) {
  return { left: event.offsetX, top: event.offsetY };
}

/** It is at least 1, so that a pinch never divides by zero. */
function pixelsApart(a, b) {
  return Math.max(1, Math.hypot(a.left - b.left, a.top - b.top));
}

/** Drag pans, the wheel or a pinch zooms, and `hover` and `tap` are called with a tile. */
export function attachGestures(canvas, camera, { moved, hover, tap }) {
  const held = new Map(); // the place of each pointer that is down
  let dragging = false;

  function tileUnder(event) {
    return tileAt(camera.toPlane(event.offsetX, event.offsetY));
  }

  function drag(from, to) {
    // The view follows the middle of the fingers, so each of two fingers moves it half as far.
    camera.pan((from.left - to.left) / held.size, (from.top - to.top) / held.size);
    const other = [...held.values()].find((finger) => finger !== to);
    if (other) {
      const factor = pixelsApart(to, other) / pixelsApart(from, other);
      camera.zoom(factor, (to.left + other.left) / 2, (to.top + other.top) / 2);
    }
    moved();
  }

  function wheel(event) {
    event.preventDefault();
    let pixels = event.deltaY;
    if (event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL) pixels *= WHEEL_LINE_PIXELS;
    const factor = Math.exp(-pixels / WHEEL_ZOOM_PIXELS);
    camera.zoom(factor, event.offsetX, event.offsetY);
    moved();
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== MAIN_BUTTON) return;
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, placeOf(event));
    dragging = held.size > 1;
  });

  canvas.addEventListener("pointermove", (event) => {
    const from = held.get(event.pointerId);
    if (!from) {
      hover(tileUnder(event));
      return;
    }
    const to = placeOf(event);
    if (pixelsApart(from, to) > TAP_PIXELS) dragging = true;
    if (!dragging) return;
    held.set(event.pointerId, to);
    drag(from, to);
  });

  canvas.addEventListener("pointerup", (event) => {
    const wasHeld = held.delete(event.pointerId);
    if (wasHeld && !dragging) tap(tileUnder(event));
  });
  canvas.addEventListener("pointercancel", (event) => held.delete(event.pointerId));
  canvas.addEventListener("wheel", wheel, { passive: false });
}
