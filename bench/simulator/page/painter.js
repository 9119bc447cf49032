// Draws tiles and marks on the canvas. Colours are the names of properties in style.css.
import { planeX, planeY, ROW_HEIGHT, TILE_WIDTH } from "./hex.js";

const ANGLES = [0, 1, 2, 3, 4, 5].map((sixth) => (sixth * Math.PI) / 3);
const CORNERS = ANGLES.map((angle) => ({ x: Math.sin(angle), y: Math.cos(angle) }));

// Below this scale a hexagon can't be told from a square, which is much faster to draw.
const HEXAGON_SCALE = 2;
const GROUT_SCALE = 4;
// More tiles than this would merge into one blot if each were enlarged enough to show alone.
const CROWD = 5000;

function traceHexagon(pen, x, y, radius) {
  for (const corner of CORNERS) pen.lineTo(x + corner.x * radius, y + corner.y * radius);
  pen.closePath();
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
      Object.assign(pen.canvas, { width: columns, height: rows });
    }
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.#use("white-tile");
    if (scale >= GROUT_SCALE) pen.fillStyle = this.#floorPattern();
    pen.fillRect(0, 0, width + 1, height + 1);
  }

  hexagons(tiles, colour) {
    const pen = this.#use(colour);
    const { scale } = this.#camera;
    if (scale < HEXAGON_SCALE) return this.squares(tiles, colour, 0.8);
    this.#eachInView(tiles, (x, y) => {
      pen.beginPath();
      traceHexagon(pen, x, y, scale - Math.min(1, scale / 14));
      pen.fill();
    });
  }

  /** `size` is half a side, in tile radii. However far out the camera is, they stay visible. */
  squares(tiles, colour, size) {
    const pen = this.#use(colour);
    const least = tiles.length > CROWD ? 0.35 : 1;
    const half = Math.max(least, size * this.#camera.scale);
    this.#eachInView(tiles, (x, y) => pen.fillRect(x - half, y - half, 2 * half, 2 * half));
  }

  dots(tiles, colour, size) {
    if (this.#camera.scale < GROUT_SCALE) return this.squares(tiles, colour, size);
    this.#use(colour);
    this.#eachInView(tiles, (x, y) => this.#circle(x, y, size * this.#camera.scale).fill());
  }

  outline(tile, colour, width) {
    const pen = this.#use(colour, width);
    pen.beginPath();
    traceHexagon(pen, ...this.#centre(tile.q, tile.r), Math.max(3, this.#camera.scale));
    pen.stroke();
  }

  referenceTile() {
    this.#use("mark", 2);
    this.#circle(...this.#centre(0, 0), Math.max(3, 0.55 * this.#camera.scale)).stroke();
  }

  /** Rings the clusters that are too small on screen to be noticed. */
  beacons(clusters) {
    const camera = this.#camera;
    if (camera.scale >= HEXAGON_SCALE) return;
    this.#use("to-white", 1.5);
    for (const box of clusters) {
      if (box.diagonal * camera.scale > 18) continue;
      this.#circle(camera.screenX(box.centre.x), camera.screenY(box.centre.y), 12).stroke();
    }
  }

  /** A line through the first `steps` steps of a walk, which may end part of the way along one. */
  trail(walk, steps) {
    const pen = this.#use("mark", Math.max(2, this.#camera.scale / 6));
    const whole = Math.floor(steps);
    const between = (values) =>
      values[whole] + (steps - whole) * (values[Math.ceil(steps)] - values[whole]);
    const walker = this.#centre(between(walk.q), between(walk.r));
    let drawn = [Infinity, Infinity];
    pen.beginPath();
    for (let i = 0; i <= whole; i++) {
      const point = this.#centre(walk.q[i], walk.r[i]);
      if (Math.abs(point[0] - drawn[0]) + Math.abs(point[1] - drawn[1]) < 2) continue;
      pen.lineTo(...point);
      drawn = point;
    }
    pen.lineTo(...walker);
    pen.stroke();
    this.#circle(...walker, Math.max(4, 0.35 * this.#camera.scale)).fill();
  }

  #colour(name) {
    this.#pen.canvas.style.color = `var(--${name})`; // which the theme then resolves
    return getComputedStyle(this.#pen.canvas).color;
  }

  #use(name, lineWidth = 1) {
    const style = this.#colour(name);
    const settings = { fillStyle: style, strokeStyle: style, lineWidth, lineJoin: "round" };
    return Object.assign(this.#pen, settings);
  }

  #centre(q, r) {
    return [this.#camera.screenX(planeX(q, r)), this.#camera.screenY(planeY(r))];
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
      if (x > -scale && x < width + scale && y > -scale && y < height + scale) draw(x, y);
    }
  }

  /** The grid repeats every tile across and every two rows down, so one patch fills the canvas. */
  #floorPattern() {
    const camera = this.#camera;
    const [across, down] = [TILE_WIDTH, 2 * ROW_HEIGHT];
    const pixels = (length) => Math.ceil(length * camera.scale * devicePixelRatio);
    const patch = new OffscreenCanvas(pixels(across), pixels(down));
    const pen = patch.getContext("2d");
    pen.scale(patch.width / across, patch.height / down);
    pen.fillStyle = this.#colour("white-tile");
    pen.fillRect(0, 0, across, down);
    pen.strokeStyle = this.#colour("grout");
    pen.lineWidth = Math.min(1 / camera.scale, 0.12);
    traceHexagon(pen, across / 2, down / 2, 1);
    pen.moveTo(across / 2, 0);
    pen.lineTo(across / 2, 0.5);
    pen.moveTo(across / 2, down - 0.5);
    pen.lineTo(across / 2, down);
    pen.stroke();

    // Anchor it near the camera: the canvas's single-precision numbers blur far from the origin.
    const left = camera.screenX(Math.floor(camera.x / across) * across);
    const top = camera.screenY(Math.floor(camera.y / down) * down);
    const pattern = this.#pen.createPattern(patch, "repeat");
    const stretch = [(across * camera.scale) / patch.width, (down * camera.scale) / patch.height];
    pattern.setTransform(new DOMMatrix().translate(left, top).scale(...stretch));
    return pattern;
  }
}
