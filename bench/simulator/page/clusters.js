// Finds the parts of a floor that lie far apart, and keeps track of the one being visited.
import { byId, setText } from "./dom.js";
import { Box, beside, DIRECTIONS, tileName } from "./hex.js";

const CLUSTER_CELL = 32;

// West to east, on a slant so that clusters in a column keep their order as they grow.
const rank = ({ centre }) => centre.x + centre.y / Math.PI;

/** The boxes of groups of tiles that lie far apart: coarse cells, joined where they touch. */
function findClusters(tiles) {
  const cells = new Map();
  let cell;
  for (let i = 0; i < tiles.length; i++) {
    const q = Math.floor(tiles.q[i] / CLUSTER_CELL);
    const r = Math.floor(tiles.r[i] / CLUSTER_CELL);
    if (cell?.q !== q || cell.r !== r) {
      const name = tileName({ q, r });
      cell = cells.get(name) ?? { q, r, box: new Box() };
      cells.set(name, cell);
    }
    cell.box.add(tiles.q[i], tiles.r[i]);
  }

  const around = [...DIRECTIONS, { q: 1, r: 1 }, { q: -1, r: -1 }];
  const clusters = [];
  for (const [name, first] of cells) {
    cells.delete(name);
    const members = [first];
    for (const member of members) {
      first.box.merge(member.box);
      for (const direction of around) {
        const next = tileName(beside(member, direction));
        if (cells.has(next)) members.push(cells.get(next));
        cells.delete(next);
      }
    }
    clusters.push(first.box);
  }
  return clusters.sort((a, b) => rank(a) - rank(b));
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

    // Clusters grow and merge, so today's is the nearest that is still in or beside the view.
    const away = (box) => box.distanceTo(this.view.centre);
    const near = this.boxes.filter((box) => away(box) < this.view.diagonal / 2 + CLUSTER_CELL);
    const box = near.sort((a, b) => away(a) - away(b))[0];
    this.#visited = box;
    // The view only widens, so that it doesn't shake, until it is far too wide.
    if (box && this.view.merge(box).diagonal > 2 * box.diagonal + CLUSTER_CELL / 2) {
      this.view = new Box().merge(box);
    }
  }

  visitNext() {
    const after = this.view ? rank(this.#visited ?? this.view) : -Infinity;
    this.#visited = this.boxes.find((box) => rank(box) > after) ?? this.boxes[0];
    this.view = new Box().merge(this.#visited);
  }

  describe() {
    const [count, number] = [this.boxes.length, this.boxes.indexOf(this.#visited) + 1];
    const visited = number ? `Cluster ${number} of ${count}` : "This cluster has died";
    setText("which-cluster", this.view ? visited : `${count} clusters`);
    byId("cluster").hidden = count < (this.view && !number ? 1 : 2);
    byId("which-cluster").hidden = byId("cluster").hidden;
  }
}
