// Where a node's CPU, memory and price go, from advertised down to unused.

import { html } from "./dom.js";
import { MIB } from "./fit.js";
import { apportioned, counted, dollars, inCents, percent, short, whole } from "./format.js";

/** Each part of an average node, in millicores and MiB. They sum to the advertised machine. */
function parts({ node, daemons, plan }, lowMemory) {
  const capacity = lowMemory ? node.capacity_memory_low_kib : node.capacity_memory_kib;
  const each = (resource) => (plan ? plan.requests[resource] / plan.nodes : 0);
  const left = { cpu: node.vcpus * 1000, memory: node.memory_mib };
  return [
    ["kernel", "Kernel, firmware", 0, node.memory_mib - capacity / 1024, true],
    ["system", "System reserved", node.system_reserved_cpu_millicores, node.system_reserved_memory_kib / 1024],
    ["kubelet", "Kubelet reserved", node.kube_reserved_cpu_millicores, node.kube_reserved_memory_kib / 1024],
    ["eviction", "Eviction threshold", 0, node.eviction_memory_kib / 1024],
    ["daemons", counted(daemons.pods, "DaemonSet"), daemons.cpu, daemons.memory / MIB, daemons.isEstimate],
    ["pods", "Your pods", each("cpu"), each("memory") / MIB],
    ["unused", "Unused", Infinity, Infinity],
  ].map(([key, title, cpu, memory, isEstimate]) => {
    // On a machine too small for its reservations, a part gets what is left.
    const part = { key, title, isEstimate, cpu: Math.min(cpu, left.cpu), memory: Math.min(memory, left.memory) };
    left.cpu -= part.cpu;
    left.memory -= part.memory;
    return part;
  });
}

function bar(title, total, segments) {
  const sum = segments.reduce((all, { size }) => all + size, 0);
  const drawn = segments.filter(({ size }) => size > 0);
  const words = drawn.map(({ title, size }) => `${title} ${percent(size / sum)}`);
  const blocks = drawn.map(({ key, size }, at) => {
    const block = html("span", { "data-part": key, title: words[at] }, size / sum > 0.11 && percent(size / sum));
    block.style.flexGrow = (100 * size) / sum;
    return block;
  });
  return html(
    "div",
    { class: "stack" },
    html("p", {}, html("b", {}, title), html("span", {}, total)),
    html("div", { role: "img", "aria-label": `${title}: ${words.join(", ")}` }, blocks),
  );
}

const swatch = (key) => html("span", { class: "swatch", "data-part": key });

function ledger(exact, lowMemory) {
  const [cpus, mibs] = ["cpu", "memory"].map((resource) => apportioned(exact.map((part) => part[resource])));
  const all = exact.map((part, at) => ({ ...part, cpu: cpus[at], memory: mibs[at] }));
  // The low estimate of what is left comes from the high estimate of what the kernel keeps.
  const estimates = lowMemory ? { kernel: "high", allocatable: "low" } : { kernel: "best", allocatable: "best" };
  const line = ({ key, title, cpu, memory, isEstimate = false }, isTotal) => {
    const about = isEstimate || ["capacity", "allocatable", "unused"].includes(key) ? "≈ " : "";
    return html(
      "tr",
      { class: isTotal ? "total" : null, "data-term": key },
      html("th", { scope: "row" }, !isTotal && swatch(key), title),
      html("td", {}, cpu ? `${isEstimate ? "≈ " : ""}${whole(cpu)}m` : "–"),
      html("td", {}, memory ? `${about}${whole(memory)} Mi` : "–", estimates[key] && html("small", {}, ` ${estimates[key]} estimate`)),
    );
  };
  const [kernel, reserved, open] = [all.slice(0, 1), all.slice(1, 4), all.slice(4)];
  const total = (key, title, some) => {
    const sum = (resource) => some.reduce((amount, part) => amount + part[resource], 0);
    return line({ key, title, cpu: sum("cpu"), memory: sum("memory") }, true);
  };
  const lines = (some) => some.filter((part) => part.cpu || part.memory).map((part) => line(part, false));
  const heads = ["An average node", "CPU", "Memory"].map((title) => html("th", { scope: "col" }, title));
  return html(
    "table",
    { class: "ledger" },
    html("thead", {}, html("tr", {}, heads)),
    html(
      "tbody",
      {},
      total("advertised", "Advertised", all),
      lines(kernel),
      total("capacity", "Capacity", [...reserved, ...open]),
      lines(reserved),
      total("allocatable", "Allocatable", open),
      lines(open),
    ),
  );
}

function priceSplit({ usd_per_month: monthly, used_share, reserved_share, unused_share }) {
  const segments = [
    { key: "pods", title: "Used", size: used_share },
    { key: "reserved", title: "Reserved", size: reserved_share },
    { key: "unused", title: "Unused", size: unused_share },
  ];
  const cents = apportioned(segments.map(({ size }) => 100 * monthly * size), inCents(monthly));
  const amounts = segments.map(({ key, title }, at) =>
    html("span", {}, swatch(key), `${title} `, html("b", {}, dollars(cents[at] / 100))),
  );
  const total = `${dollars(monthly)} a month`;
  return html("div", { id: "split" }, bar("Price", total, segments), html("p", { class: "legend" }, amounts));
}

/**
 * The bars, and the table of the same terms.
 * @param {import("./ranking.js").Row} row
 * @param {boolean} lowMemory
 */
export function breakdown(row, lowMemory) {
  const { node, figures } = row;
  if (node.max_pods == null) return [];
  const terms = parts(row, lowMemory);
  const sized = (resource) => terms.map((part) => ({ ...part, size: part[resource] }));
  const bars = html(
    "div",
    { class: "bars" },
    bar("CPU", counted(node.vcpus, "vCPU"), sized("cpu")),
    bar("Memory", `${short(node.memory_mib / 1024)} GiB`, sized("memory")),
    figures?.usd_per_month != null && priceSplit(figures),
  );
  return [bars, ledger(terms, lowMemory)];
}
