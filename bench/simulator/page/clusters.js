// Finds the parts of a floor that lie far apart, and keeps track of the one being visited.
import { byId, setText } from "./dom.js";
import { Box, beside, DIRECTIONS, tileName } from "./hex.js";

const CLUSTER_CELL = 32; // the side of a coarse cell, in tiles

/** Ranks boxes from west to east, on a slant so that those in a column keep their order. */
function rank({ centre }) {
  return centre.x + centre.y / Math.PI;
}

/** Sorts the tiles into coarse cells. Each cell has a box around the tiles in it. */
function coarseCells(tiles) {
  const cells = new Map();
  let cell = null;
  for (let i = 0; i < tiles.length; i++) {
    const q = Math.floor(tiles.q[i] / CLUSTER_CELL);
    const r = Math.floor(tiles.r[i] / CLUSTER_CELL);
    // Most tiles are in the same cell as the one before, which saves looking it up.
    const sameCell = cell !== null && cell.q === q && cell.r === r;
    if (!sameCell) {
      const name = tileName({ q, r });
      if (!cells.has(name)) cells.set(name, { q, r, box: new Box() });
      cell = cells.get(name);
    }
    cell.box.add(tiles.q[i], tiles.r[i]);
  }
  return cells;
}

/** Returns a box for each group of coarse cells that touch one another. */
function findClusters(tiles) {
  const unclaimed = coarseCells(tiles);
  const around = [...DIRECTIONS, { q: 1, r: 1 }, { q: -1, r: -1 }];
  const boxes = [];
  for (const [name, first] of unclaimed) {
    unclaimed.delete(name);
    const box = new Box();
    const members = [first];
    // The loop also visits the members that it adds.
    for (const member of members) {
      box.merge(member.box);
      for (const direction of around) {
        const next = tileName(beside(member, direction));
        if (!unclaimed.has(next)) continue;
        members.push(unclaimed.get(next));
        unclaimed.delete(next);
      }
    }
    boxes.push(box);
  }
  return boxes.sort((a, b) => rank(a) - rank(b));
}

export class Clusters {
  boxes = [];
  /** The box to show for the visited cluster, or null. */
  view = null;
  #visited = null; // its box, or null if it has died
  #tiles = null;

  update(tiles) {
    if (tiles === this.#tiles) return;
    this.#tiles = tiles;
    this.boxes = findClusters(tiles);
    if (!this.view) return;

    this.#visited = this.#nearestToView();
    if (!this.#visited) return;
    // The view only widens, so that it doesn't shake, until it is far too wide.
    this.view.merge(this.#visited);
    const widestView = 2 * this.#visited.diagonal + CLUSTER_CELL / 2;
    if (this.view.diagonal > widestView) this.view = new Box().merge(this.#visited);
  }

  visitNext() {
    let currentRank = -Infinity;
    if (this.view) currentRank = rank(this.#visited ?? this.view);
    const next = this.boxes.find((box) => rank(box) > currentRank);
    this.#visited = next ?? this.boxes[0];
    this.view = new Box().merge(this.#visited);
  }

  describe() {
    const count = this.boxes.length;
    const index = this.boxes.indexOf(this.#visited);
    let hasOthers = count > 1;
    if (!this.view) {
      setText("which-cluster", `${count} clusters`);
    } else if (index >= 0) {
      setText("which-cluster", `Cluster ${index + 1} of ${count}`);
    } else {
      setText("which-cluster", "This cluster has died");
      hasOthers = count > 0;
    }
    byId("cluster").hidden = !hasOthers;
    byId("which-cluster").hidden = !hasOthers;
  }

  /** Clusters grow and merge, so today's is the nearest that is still in or beside the view. */
  #nearestToView() {
    const distance = (box) => box.distanceTo(this.view.centre);
    const reach = this.view.diagonal / 2 + CLUSTER_CELL;
    const near = this.boxes.filter((box) => distance(box) < reach);
    near.sort((a, b) => distance(a) - distance(b));
    return near[0] ?? null;
  }
}
