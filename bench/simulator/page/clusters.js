// Finds the parts of a floor that lie far apart, and keeps track of the one being visited.
import { byId, setText } from "./dom.js";
import { Box, beside, DIRECTIONS, tileName } from "./hex.js";

const CLUSTER_CELL = 32; // the side of a coarse cell, in tiles
// More than a cluster can move in a day, and much less than lies between two clusters.
const SAME_PLACE_RADII = 16;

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

/** Makes a cluster of each group of coarse cells that touch. Its `parts` are the cells' boxes. */
function findClusters(tiles) {
  const unclaimed = coarseCells(tiles);
  const around = [...DIRECTIONS, { q: 1, r: 1 }, { q: -1, r: -1 }];
  const found = [];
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
    found.push({ box, parts: members.map((member) => member.box) });
  }
  found.sort((a, b) => rank(a.box) - rank(b.box));
  return found.map((cluster, index) => ({ ...cluster, number: index + 1 }));
}

const knownClusters = new WeakMap();

function clustersOf(tiles) {
  if (!knownClusters.has(tiles)) knownClusters.set(tiles, findClusters(tiles));
  return knownClusters.get(tiles);
}

/** The cluster of `tiles` that lies where `known` does, or null. Of several, it is the largest. */
function inPlaceOf(known, tiles) {
  const isNear = (a, b) => a.gapTo(b) < SAME_PLACE_RADII;
  const touchesKnown = (part) => known.parts.some((knownPart) => isNear(part, knownPart));
  const nearby = clustersOf(tiles).filter(({ box }) => isNear(box, known.box));
  // One cluster's box can cover another, so it is the parts that decide.
  const heirs = nearby.filter(({ parts }) => parts.some(touchesKnown));
  heirs.sort((a, b) => b.box.diagonal - a.box.diagonal);
  return heirs[0] ?? null;
}

/** Follows a cluster through the paths. It stays in its place, but can come and go. */
export class PathsTracker {
  #stage;
  #chosen;
  #chosenAt;

  constructor(stage, cluster) {
    this.#stage = stage;
    this.#chosen = cluster;
    this.#chosenAt = stage.position;
  }

  find() {
    return inPlaceOf(this.#chosen, this.#stage.tiles());
  }

  whyMissing() {
    if (this.#stage.position < this.#chosenAt) return "This cluster is not laid yet";
    return "This cluster is white again";
  }
}

/** Follows a cluster through every day, since a neighbour may grow over the place where it died. */
export class DaysTracker {
  #stage;
  #chosenAt;
  #byDay = new Map(); // null for the days after its death

  constructor(stage, cluster) {
    this.#stage = stage;
    this.#chosenAt = stage.position;
    this.#byDay.set(stage.position, cluster);
  }

  find() {
    const { position, frames } = this.#stage;
    const step = Math.sign(position - this.#chosenAt);
    let day = position;
    while (!this.#byDay.has(day)) day -= step;
    let cluster = this.#byDay.get(day);
    while (cluster && day !== position) {
      day += step;
      cluster = inPlaceOf(cluster, frames.tiles(day));
      this.#byDay.set(day, cluster);
    }
    return cluster;
  }

  whyMissing() {
    return "This cluster has died";
  }
}

export class Clusters {
  all = [];
  /** The box to show for the visited cluster, or null. */
  view = null;
  #stage = null;
  #tracker = null;
  #visited = null; // null while it is missing from the floor

  update(stage) {
    this.#stage = stage;
    this.all = clustersOf(stage.tiles());
    if (!this.view) return;

    this.#visited = this.#tracker.find();
    if (!this.#visited) return;
    // The view only widens, so that it doesn't shake, until it is far too wide.
    const { box } = this.#visited;
    this.view.merge(box);
    const widestView = 2 * box.diagonal + CLUSTER_CELL / 2;
    if (this.view.diagonal > widestView) this.view = new Box().merge(box);
  }

  /** The cluster after the visited one, or else the first. */
  next() {
    let currentRank = -Infinity;
    if (this.view) currentRank = rank(this.#visited?.box ?? this.view);
    return this.all.find(({ box }) => rank(box) > currentRank) ?? this.all[0];
  }

  visit(cluster) {
    this.#visited = cluster;
    this.#tracker = this.#stage.track(cluster);
    this.view = new Box().merge(cluster.box);
  }

  describe() {
    const count = this.all.length;
    let hasOthers = count > 1;
    if (!this.view) {
      setText("which-cluster", `${count} clusters`);
    } else if (this.#visited) {
      setText("which-cluster", `Cluster ${this.#visited.number} of ${count}`);
    } else {
      setText("which-cluster", this.#tracker.whyMissing());
      hasOthers = count > 0;
    }
    byId("cluster").hidden = !hasOthers;
    byId("which-cluster").hidden = !hasOthers;
  }
}
