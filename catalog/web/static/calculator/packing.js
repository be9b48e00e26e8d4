// Pods onto identical nodes: the JavaScript copy of catalog/planning/packing.py, for few shapes
// and without anti-affinity. The release's json/vectors.json holds it to the original.
// A shape and a room are arrays in the order of RESOURCES.

export const RESOURCES = ["cpu", "memory", "pods", "gpus"];
const [CPU, MEMORY, PODS, GPUS] = RESOURCES.keys();
const TRIES = 12;

const byShape = (a, b) => a[CPU] - b[CPU] || a[MEMORY] - b[MEMORY] || a[GPUS] - b[GPUS];
const byShare = (a, b) => a.share - b.share || byShape(a.shape, b.shape);
const fits = (shape, free) => shape[CPU] <= free[CPU] && shape[MEMORY] <= free[MEMORY] && shape[GPUS] <= free[GPUS];

/** @typedef {ArrayLike<number>} Amounts */

/**
 * How many such pods the room holds.
 * @param {Amounts} shape
 * @param {Amounts} room
 */
export function copies(shape, room) {
  let most = room[PODS];
  for (let r = CPU; r <= GPUS; r++) {
    if (shape[r] * most > room[r]) most = Math.floor(room[r] / shape[r]);
  }
  return most;
}

/** The pods to place, from `{shape, count}` groups in any order. */
export class Demand {
  /** @param {{shape: number[], count: number}[]} groups */
  constructor(groups) {
    const counts = new Map();
    for (const { shape, count } of groups) {
      counts.set(String(shape), { shape, count: count + (counts.get(String(shape))?.count ?? 0) });
    }
    // Arrays of one kind of number keep the packer's loops quick.
    this.groups = [...counts.values()].map(({ shape, count }) => ({ shape: Float64Array.from(shape), count }));
    const sum = (part) => this.groups.reduce((total, group) => total + part(group.shape) * group.count, 0);
    this.totals = RESOURCES.map((_, r) => sum((shape) => shape[r]));
    // Each size asked of a resource, with the number of pods that ask for that or more.
    this.sizes = RESOURCES.map((_, r) =>
      this.groups
        .filter(({ shape }) => shape[r])
        .map(({ shape }) => ({ size: shape[r], pods: sum((other) => Number(other[r] >= shape[r])) })),
    );
  }

  /** The nodes that each resource alone would take. Every pod must fit the room. */
  needs(room) {
    return this.sizes.map((sizes, r) =>
      sizes.reduce(
        (most, { size, pods }) => Math.max(most, pods / Math.floor(room[r] / size)),
        this.totals[r] && this.totals[r] / room[r],
      ),
    );
  }
}

/**
 * Nodes for every pod, a bound that no packing goes below, and what runs out first.
 * @param {Demand} demand
 * @param {number[]} room
 */
export function pack(demand, room) {
  const needs = demand.needs(room);
  const most = Math.max(...needs);
  const lowerBound = Math.ceil(most);
  // The bound is exact for pods of one shape, and for pods that fit one node together.
  const isExact = demand.groups.length === 1 || lowerBound === 1;
  let nodes = isExact ? lowerBound : new Packer(demand, room).run("fillBalanced");
  if (nodes > lowerBound) nodes = Math.min(nodes, new Packer(demand, room).run("fillLargestFirst"));
  return { nodes, lowerBound, limitedBy: RESOURCES[needs.indexOf(most)] };
}

/** Fills one node, repeats that node for as long as the pods last, and starts again. */
class Packer {
  constructor(demand, room) {
    this.room = new Float64Array(room);
    this.free = new Float64Array(room);
    this.totals = new Float64Array(demand.totals);
    /** @type {any[]} the groups with a pod on the node that is being filled */
    this.placed = [];
    /** @type {any[][]} for each resource, the groups that need it most, smallest first */
    this.queues = [[], [], [], []];
    this.groups = demand.groups.map(({ shape, count }) => {
      const group = { shape, left: count, placed: 0, share: 0, resource: PODS };
      for (let r = CPU; r <= GPUS; r++) {
        if (shape[r] / room[r] > group.share) {
          group.share = shape[r] / room[r];
          group.resource = r;
        }
      }
      return group;
    });
    for (const group of this.groups.sort(byShare)) this.queues[group.resource].push(group);
  }

  run(fill) {
    let total = 0;
    while (this.totals[PODS]) {
      this.free.set(this.room);
      this.placed = [];
      this[fill]();
      let nodes = Infinity;
      for (const group of this.placed) nodes = Math.min(nodes, 1 + Math.floor(group.left / group.placed));
      for (const group of this.placed) {
        if (nodes > 1) this.take(group, group.placed * (nodes - 1));
        group.placed = 0;
      }
      for (let r = CPU; r <= GPUS; r++) this.totals[r] -= (this.room[r] - this.free[r]) * nodes;
      total += nodes;
    }
    return total;
  }

  /** Draws from the queue of the resource that most needs using up, half of what would fit. */
  fillBalanced() {
    const { free, room, totals } = this;
    const open = this.queues.map((queue) => queue.length > 0);
    while (free[PODS]) {
      let resource = -1;
      let most = -1;
      for (let r = CPU; r <= GPUS; r++) {
        const urge = open[r] ? (free[r] / room[r]) * (totals[r] / room[r]) : -1;
        if (urge > most) {
          most = urge;
          resource = r;
        }
      }
      if (resource < 0) return;
      const group = this.largestThatFits(resource);
      if (group) this.place(group, Math.ceil(copies(group.shape, free) / 2));
      else open[resource] = false;
    }
  }

  fillLargestFirst() {
    for (let at = this.groups.length - 1; at >= 0; at--) {
      const group = this.groups[at];
      if (group.left) this.place(group, copies(group.shape, this.free));
    }
  }

  largestThatFits(resource) {
    const { free, room } = this;
    const queue = this.queues[resource];
    const mayFit = free[resource] / room[resource];
    const willFit = Math.min(free[CPU] / (room[CPU] || 1), free[MEMORY] / (room[MEMORY] || 1));
    let at = queue.length - 1;
    for (let round = 0; round < 2; round++) {
      const share = round ? willFit : mayFit;
      while (at >= 0 && queue[at].share > share) at--;
      for (let tries = TRIES; tries && at >= 0; tries--, at--) {
        if (fits(queue[at].shape, free)) return queue[at];
      }
    }
    return null;
  }

  place(group, most) {
    const count = Math.min(most, group.left);
    if (!count) return;
    for (let r = CPU; r <= GPUS; r++) this.free[r] -= group.shape[r] * count;
    if (!group.placed) this.placed.push(group);
    group.placed += count;
    this.take(group, count);
  }

  take(group, count) {
    group.left -= count;
    const queue = this.queues[group.resource];
    if (!group.left) queue.splice(queue.indexOf(group), 1);
  }
}
