// Finds the parts of a floor that lie far apart, and keeps track of the one being visited.
import { byId, setText } from "./dom.js";
import { Box, beside, DIRECTIONS, tileName } from "./hex.js";

const CLUSTER_CELL = 32;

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
  // West to east, on a slant so that clusters in a column keep their order as they grow.
  const rank = ({ centre }) => centre.x + centre.y / Math.PI;
  return clusters.sort((a, b) => rank(a) - rank(b));
}

export class Clusters {
  boxes = [];
  /** The box to show for the visited cluster, or null. */
  view = null;
  #visited = -1;
  #tiles = null;

  update(tiles) {
    if (tiles === this.#tiles) return;
    this.#tiles = tiles;
    this.boxes = findClusters(tiles);
    if (!this.view || this.boxes.length === 0) return;

    // Clusters grow, merge and die, so today's is the one nearest to where it last was.
    const was = this.view.centre;
    const distances = this.boxes.map((box) => box.distanceTo(was));
    this.#visited = distances.reduce((best, each, i) => (each < distances[best] ? i : best), 0);
    // The view only widens, so that it doesn't shake, until it is far too wide.
    const box = this.boxes[this.#visited];
    if (this.view.merge(box).diagonal > 2 * box.diagonal + CLUSTER_CELL / 2) {
      this.view = new Box().merge(box);
    }
  }

  visitNext() {
    this.#visited = (this.#visited + 1) % this.boxes.length;
    this.view = new Box().merge(this.boxes[this.#visited]);
  }

  leave() {
    this.view = null;
    this.#visited = -1;
  }

  describe() {
    const count = this.boxes.length;
    const which = this.view ? `Cluster ${this.#visited + 1} of ${count}` : `${count} clusters`;
    setText("which-cluster", which);
    for (const id of ["cluster", "which-cluster"]) byId(id).hidden = count < 2;
  }
}
