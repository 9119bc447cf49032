// Draws tiles and marks on the canvas. Colours are the names of properties in style.css.
import { planeX, planeY, ROW_HEIGHT, TILE_WIDTH } from "./hex.js";

const ANGLES = [0, 1, 2, 3, 4, 5].map((sixth) => (sixth * Math.PI) / 3);
const CORNERS = ANGLES.map((angle) => ({ x: Math.sin(angle), y: Math.cos(angle) }));

// Below this scale a hexagon can't be told from a square, which is much faster to draw.
const HEXAGON_SCALE = 2;
const GROUT_SCALE = 4;
// More tiles than this would merge into one blot if each were enlarged enough to show alone.
const CROWD = 5000;

// A mark has a size in tile radii, but is never drawn smaller than its least size in pixels.
const REFERENCE_RING = { radii: 0.55, leastPixels: 3 };
const OUTLINE = { radii: 1, leastPixels: 3 };
const WALKER = { radii: 0.35, leastPixels: 4 };
const TRAIL_WIDTH = { radii: 1 / 6, leastPixels: 2 };

const SQUARE_TILE_SIZE = 0.8; // half the side of a square that stands for a hexagon, in tile radii
const CROWDED_SQUARE_PIXELS = 0.35; // the least that half a side may be in a crowd
const INSET_RADII = 1 / 14; // a hexagon is drawn smaller by this or by a pixel, whichever is less
const WIDEST_GROUT_RADII = 0.12;
const NOTICEABLE_PIXELS = 18; // a cluster that is larger than this needs no beacon
const BEACON_PIXELS = 12;
const BEACON_REACH_PIXELS = 22; // a tap this near to the middle of a ring is meant for it
const SHORTEST_STROKE_PIXELS = 2; // a long trail is drawn faster without the shorter ones

function traceHexagon(pen, x, y, radius) {
  for (const corner of CORNERS) pen.lineTo(x + corner.x * radius, y + corner.y * radius);
  pen.closePath();
}

/** The point of a walk after `steps` steps, which may be part of the way along one. */
function partWayAlong(walk, steps) {
  const from = walk.at(Math.floor(steps));
  const to = walk.at(Math.ceil(steps));
  const part = steps - Math.floor(steps);
  return { q: from.q + part * (to.q - from.q), r: from.r + part * (to.r - from.r) };
}

export class Painter {
  #pen;
  #camera;

  constructor(canvas, camera) {
    this.#pen = canvas.getContext("2d");
    this.#camera = camera;
  }

  /** Starts a picture with a floor of white tiles. */
  clear() {
    const pen = this.#pen;
    const { width, height, scale } = this.#camera;
    const columns = Math.round(width * devicePixelRatio);
    const rows = Math.round(height * devicePixelRatio);
    if (pen.canvas.width !== columns || pen.canvas.height !== rows) {
      pen.canvas.width = columns;
      pen.canvas.height = rows;
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#use("white-tile");
    if (scale >= GROUT_SCALE) pen.fillStyle = this.#floorPattern();
    pen.fillRect(0, 0, width + 1, height + 1);
  }

  hexagons(tiles, colour) {
    const { scale } = this.#camera;
    if (scale < HEXAGON_SCALE) {
      this.squares(tiles, colour, SQUARE_TILE_SIZE);
      return;
    }
    const pen = this.#use(colour);
    const inset = Math.min(1, INSET_RADII * scale);
    this.#eachInView(tiles, (x, y) => {
      pen.beginPath();
      traceHexagon(pen, x, y, scale - inset);
      pen.fill();
    });
  }

  /** `size` is half a side, in tile radii. However far out the camera is, they stay visible. */
  squares(tiles, colour, size) {
    const pen = this.#use(colour);
    const leastPixels = tiles.length > CROWD ? CROWDED_SQUARE_PIXELS : 1;
    const half = this.#pixels({ radii: size, leastPixels });
    this.#eachInView(tiles, (x, y) => pen.fillRect(x - half, y - half, 2 * half, 2 * half));
  }

  dots(tiles, colour, size) {
    const { scale } = this.#camera;
    if (scale < GROUT_SCALE) {
      this.squares(tiles, colour, size);
      return;
    }
    this.#use(colour);
    this.#eachInView(tiles, (x, y) => this.#circle(x, y, size * scale).fill());
  }

  outline(tile, colour, width) {
    const pen = this.#use(colour, width);
    const { x, y } = this.#centre(tile);
    pen.beginPath();
    traceHexagon(pen, x, y, this.#pixels(OUTLINE));
    pen.stroke();
  }

  referenceTile() {
    const lineWidth = 2;
    this.#use("mark", lineWidth);
    const { x, y } = this.#centre({ q: 0, r: 0 });
    this.#circle(x, y, this.#pixels(REFERENCE_RING)).stroke();
  }

  beacons(clusters) {
    const camera = this.#camera;
    const lineWidth = 1.5;
    this.#use("to-white", lineWidth);
    for (const { box } of this.#ringed(clusters)) {
      const x = camera.screenX(box.centre.x);
      const y = camera.screenY(box.centre.y);
      this.#circle(x, y, BEACON_PIXELS).stroke();
    }
  }

  /** The cluster whose ring is nearest to a tile, or null if none is within a finger's reach. */
  beaconAt(clusters, tile) {
    const camera = this.#camera;
    const { x, y } = this.#centre(tile);
    const pixelsTo = ({ box }) =>
      Math.hypot(camera.screenX(box.centre.x) - x, camera.screenY(box.centre.y) - y);
    const near = this.#ringed(clusters).filter((each) => pixelsTo(each) <= BEACON_REACH_PIXELS);
    near.sort((a, b) => pixelsTo(a) - pixelsTo(b));
    return near[0] ?? null;
  }

  /** A line through the first `steps` steps of a walk, which may end part of the way along one. */
  trail(walk, steps) {
    const pen = this.#use("mark", this.#pixels(TRAIL_WIDTH));
    let drawn = { x: Infinity, y: Infinity };
    pen.beginPath();
    for (let i = 0; i <= steps; i++) {
      const point = this.#centre(walk.at(i));
      const stroke = Math.abs(point.x - drawn.x) + Math.abs(point.y - drawn.y);
      if (stroke < SHORTEST_STROKE_PIXELS) continue;
      pen.lineTo(point.x, point.y);
      drawn = point;
    }
    const walker = this.#centre(partWayAlong(walk, steps));
    pen.lineTo(walker.x, walker.y);
    pen.stroke();
    this.#circle(walker.x, walker.y, this.#pixels(WALKER)).fill();
  }

  /** The clusters that are too small on screen to be noticed without a ring. */
  #ringed(clusters) {
    const { scale } = this.#camera;
    if (scale >= HEXAGON_SCALE) return [];
    return clusters.filter(({ box }) => box.diagonal * scale <= NOTICEABLE_PIXELS);
  }

  #pixels({ radii, leastPixels }) {
    return Math.max(leastPixels, radii * this.#camera.scale);
  }

  #colour(name) {
    // Forced colours replace an element's `color`, but leave its variables alone.
    return getComputedStyle(this.#pen.canvas).getPropertyValue(`--${name}`);
  }

  #use(name, lineWidth = 1) {
    const pen = this.#pen;
    const colour = this.#colour(name);
    pen.fillStyle = colour;
    pen.strokeStyle = colour;
    pen.lineWidth = lineWidth;
    pen.lineJoin = "round";
    return pen;
  }

  #centre({ q, r }) {
    return { x: this.#camera.screenX(planeX(q, r)), y: this.#camera.screenY(planeY(r)) };
  }

  #circle(x, y, radius) {
    this.#pen.beginPath();
    this.#pen.arc(x, y, radius, 0, 2 * Math.PI);
    return this.#pen;
  }

  #eachInView({ q, r }, draw) {
    const camera = this.#camera;
    const { width, height, scale } = camera;
    for (let i = 0; i < q.length; i++) {
      const x = camera.screenX(planeX(q[i], r[i]));
      const y = camera.screenY(planeY(r[i]));
      const withinWidth = x > -scale && x < width + scale;
      const withinHeight = y > -scale && y < height + scale;
      if (withinWidth && withinHeight) draw(x, y);
    }
  }

  /** The grid repeats every tile across and every two rows down, so one patch fills the canvas. */
  #floorPattern() {
    const camera = this.#camera;
    const across = TILE_WIDTH;
    const down = 2 * ROW_HEIGHT;
    const pixels = (length) => Math.ceil(length * camera.scale * devicePixelRatio);
    const patch = new OffscreenCanvas(pixels(across), pixels(down));
    const pen = patch.getContext("2d");
    pen.scale(patch.width / across, patch.height / down);
    pen.fillStyle = this.#colour("white-tile");
    pen.fillRect(0, 0, across, down);
    pen.strokeStyle = this.#colour("grout");
    pen.lineWidth = Math.min(1 / camera.scale, WIDEST_GROUT_RADII);
    traceHexagon(pen, across / 2, down / 2, 1);
    // Above and below the hexagon, half of an edge parts the two tiles of the next row.
    pen.moveTo(across / 2, 0);
    pen.lineTo(across / 2, 0.5);
    pen.moveTo(across / 2, down - 0.5);
    pen.lineTo(across / 2, down);
    pen.stroke();

    // Anchor it near the camera: the canvas's single-precision numbers blur far from the origin.
    const left = camera.screenX(Math.floor(camera.x / across) * across);
    const top = camera.screenY(Math.floor(camera.y / down) * down);
    const pattern = this.#pen.createPattern(patch, "repeat");
    const stretchX = (across * camera.scale) / patch.width;
    const stretchY = (down * camera.scale) / patch.height;
    pattern.setTransform(new DOMMatrix().translate(left, top).scale(stretchX, stretchY));
    return pattern;
  }
}
