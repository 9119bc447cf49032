// Stage 3: the days again, with one tile and its neighbours explained.
import { byId, counted, element, setText } from "./dom.js";
import { beside, DIRECTIONS, planeX, planeY, tileName } from "./hex.js";

const ITSELF = { name: "this tile", q: 0, r: 0 };
const TILE_OUTLINE_PIXELS = 4;
const NEIGHBOUR_OUTLINE_PIXELS = 1.5;
// The part of the rule that leads from today's colour to tomorrow's.
const CLAUSES = {
  black: { black: "1 or 2 keep a tile black", white: "only 1 or 2 keep a tile black" },
  white: { black: "exactly 2 turn a tile black", white: "only exactly 2 turn a tile black" },
};

export class Inspector {
  tile = { q: 0, r: 0 };
  /** A pinned tile stays when the pointer moves on. */
  pinned = false;
  #frames;

  constructor(frames) {
    this.#frames = frames;
  }

  describe(day) {
    const cells = [ITSELF, ...DIRECTIONS].map((direction) => this.#cell(direction, day));
    byId("neighbours").replaceChildren(...cells);

    const blackNeighbours = this.#neighbours().filter((tile) => this.#frames.isBlack(day, tile));
    const today = this.#colourOf(this.tile, day);
    const tomorrow = this.#colourOf(this.tile, day + 1);
    const state = `is ${today}, with ${counted(blackNeighbours.length, "black neighbour")}`;
    const verb = today === tomorrow ? "stays" : "flips to";
    const fate = `${verb} ${tomorrow} on day ${day + 1}`;
    const why = CLAUSES[today][tomorrow];
    setText("verdict", `Tile ${tileName(this.tile)} ${state}. It ${fate}, because ${why}.`);
  }

  paint(painter) {
    for (const tile of this.#neighbours()) painter.outline(tile, "mark", NEIGHBOUR_OUTLINE_PIXELS);
    painter.outline(this.tile, "mark", TILE_OUTLINE_PIXELS);
  }

  #neighbours() {
    return DIRECTIONS.map((direction) => beside(this.tile, direction));
  }

  #colourOf(tile, day) {
    return this.#frames.isBlack(day, tile) ? "black" : "white";
  }

  /** Makes one of the seven hexagons in the panel. */
  #cell(direction, day) {
    const tile = beside(this.tile, direction);
    const colour = this.#colourOf(tile, day);
    const cell = element("li", "", colour);
    cell.append(element("span", direction.name));
    cell.append(element("span", `${tile.q},\n${tile.r}`, "place"));
    cell.append(element("span", colour));
    cell.style.setProperty("--x", planeX(direction.q, direction.r));
    cell.style.setProperty("--y", planeY(direction.r));
    return cell;
  }
}
