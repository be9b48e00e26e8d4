// On a type whose series has custom types: the form that leads to one.

import { html } from "../calculator/dom.js";
import { Refusal } from "../calculator/quantity.js";
import { integer, machineMemory, tidied } from "../calculator/typed.js";
import { extendedMib, shapeOfSize } from "./custom.js";
import { fine } from "./tables.js";

/**
 * Null where the series has none.
 * @param {import("./subject.js").Subject} subject
 * @param {(name: string) => void} onChoose
 */
export function customForm({ type, customs, model }, onChoose) {
  if (!customs?.shapes.some(({ family }) => family === type.family)) return null;
  const vcpus = html("input", { value: type.vcpus, inputmode: "numeric", "data-key": "custom vcpus" });
  const memory = html("input", { value: type.memory_mib / 1024, inputmode: "decimal", "data-key": "custom memory" });
  const fault = html("p", { class: "remark error", role: "alert" });
  const form = html(
    "form",
    { class: "fields", id: "custom" },
    html("label", {}, "vCPUs", vcpus),
    html("label", {}, "Memory, GiB", memory),
    html("button", { class: "button" }, "Show it"),
    fault,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    try {
      const mib = machineMemory(tidied(memory.value).replace(/\d$/, "$&Gi"));
      const shape = shapeOfSize(customs, type.family, integer(1, 9999)(tidied(vcpus.value)), mib);
      extendedMib(customs, shape);
      onChoose(shape.name);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      fault.textContent = error.message;
    }
  });
  return [html("h3", {}, `A custom ${type.family}`), form, model && fine(`Facts other than its size are those of ${model.instance_type}.`)];
}
