// Stage 3: the days again, with one tile and its neighbours explained.
import { byId, element, setText } from "./dom.js";
import { beside, DIRECTIONS, planeX, planeY, tileName } from "./hex.js";

const ITSELF = { name: "this tile", q: 0, r: 0 };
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
    const colourOf = (tile, on) => (this.#frames.isBlack(on, tile) ? "black" : "white");
    const cells = [ITSELF, ...DIRECTIONS].map((direction) => {
      const tile = beside(this.tile, direction);
      const colour = colourOf(tile, day);
      const cell = element("li", "", colour);
      const place = element("span", `${tile.q},\n${tile.r}`, "place");
      cell.append(element("span", direction.name), place, element("span", colour));
      cell.style.setProperty("--x", planeX(direction.q, direction.r));
      cell.style.setProperty("--y", planeY(direction.r));
      return cell;
    });
    byId("neighbours").replaceChildren(...cells);

    const black = cells.slice(1).filter((cell) => cell.className === "black").length;
    const today = colourOf(this.tile, day);
    const tomorrow = colourOf(this.tile, day + 1);
    const state = `is ${today}, with ${black} black neighbour${black === 1 ? "" : "s"}`;
    const fate = `${today === tomorrow ? "stays" : "flips to"} ${tomorrow} on day ${day + 1}`;
    const why = CLAUSES[today][tomorrow];
    setText("verdict", `Tile ${tileName(this.tile)} ${state}. It ${fate}, because ${why}.`);
  }

  paint(painter) {
    for (const direction of DIRECTIONS) painter.outline(beside(this.tile, direction), "mark", 1.5);
    painter.outline(this.tile, "mark", 4);
  }
}
