// The catalogue's form: regions, the plan, filters and columns.

import { find, findAll, html } from "../calculator/dom.js";
import { capitalised, cloudName } from "../calculator/format.js";
import { cloudLabel } from "../calculator/marks.js";
import { pricingName, pricingsIn } from "../calculator/prices.js";
import { FILTERED } from "./choices.js";
import { COLUMNS, columnNamed } from "./columns.js";
import { grouped } from "./facts.js";
import { alternativesIn, endsOf, rangeOf } from "./filters.js";
import { regionLabel } from "./types.js";

/** @import { Choices } from "./choices.js" */
/** @import { Column } from "./facts.js" */

const MAIN_FILTERS = [
  ...["vcpus", "memory_gib", "usd_per_hour", "cpu_score", "category", "architecture", "cpu_manufacturer"],
  ...["accelerators", "accelerator_model", "accelerator_share_gib", "network_gbps", "local_disk_gib", "is_burstable", "is_deprecated"],
].map(columnNamed);

const form = find("#choices");
const option = (value, text = value, chosen = "") =>
  html("option", { value, selected: value === chosen ? "" : null }, text);
const checkbox = (name, value, isChecked) =>
  html("input", { type: "checkbox", name, value, checked: isChecked ? "" : null });

/** @type {(column: Column, text: string) => HTMLElement} */
function filterField(column, text) {
  const unit = column.key.startsWith("usd_") ? "$" : column.unit;
  const title = `${column.title}${unit && `, ${unit}`}`;
  const end = (value, at) => {
    const word = ["least", "most"][at];
    return html("input", { value, inputmode: "decimal", placeholder: word, "aria-label": `${title}, ${word}` });
  };
  // The choices of a text are added once the types are known.
  const choices = column.kind === "flag" ? ["yes", "no"] : text ? [text] : [];
  const select = () =>
    html(
      "select",
      { "aria-label": title },
      option("", "any"),
      choices.map((each) => option(each, each, text)),
    );
  const controls = column.kind === "number" ? endsOf(text).map(end) : select();
  const fault = html("p", { class: "remark error", id: `fault-${column.key}`, hidden: "" });
  return html("div", { class: "filter", "data-filter": column.key }, html("span", {}, title), controls, fault);
}

/** @type {(choices: Choices, index: any) => void} */
export function fillForm(choices, index) {
  const place = ({ cloud, regions }) =>
    html(
      "div",
      { class: "place" },
      html("label", { class: "check" }, checkbox("cloud", cloud, choices.clouds.includes(cloud)), cloudLabel(cloud)),
      html(
        "select",
        { "data-region-of": cloud, "aria-label": `${cloudName(cloud)} region` },
        regions.map(({ region }) => option(region, region, choices.regions[cloud])),
      ),
    );
  const plans = ([label, pricings]) =>
    html(
      "optgroup",
      { label },
      pricings.map((each) => option(each, capitalised(pricingName(each)), choices.prices)),
    );
  const field = (column) => filterField(column, choices.filters[column.key] ?? "");
  const check = ({ key, title }) =>
    html("label", { class: "check" }, checkbox("column", key, choices.columns.includes(key)), title);
  const sections = (columns, control) =>
    grouped(columns).flatMap(([group, some]) => [html("h3", {}, group), ...some.map(control)]);
  const others = FILTERED.filter((column) => !MAIN_FILTERS.includes(column));

  // The profiles name every cloud that the catalogue knows, scraped or not.
  const lacking = new Set(
    index.profiles.map(({ cloud }) => cloud).filter((cloud) => cloud && !(cloud in choices.regions)),
  );
  const gap = (cloud) =>
    html("p", { class: "place" }, cloudLabel(cloud), html("span", { class: "fine" }, "Not in this release"));

  find("#places").replaceChildren(...index.clouds.map(place), ...[...lacking].map(gap));
  form.elements.prices.replaceChildren(...pricingsIn(index).map(plans));
  form.elements.os.value = choices.os;
  form.elements.priced.checked = choices.isPricedOnly;
  find("#main-filters").replaceChildren(...MAIN_FILTERS.map(field));
  find("#other-filters").replaceChildren(...sections(others, field));
  find("#columns").replaceChildren(...sections(COLUMNS, check));
  find("#words").value = choices.search;
  if (others.some(({ key }) => choices.filters[key])) find("#other-filters").parentElement.open = true;
}

export function emptyFilters() {
  for (const control of findAll("[data-filter] :is(input, select)", form)) control.value = "";
  form.elements.priced.checked = false;
}

/** @returns {Partial<Choices>} */
export function readForm() {
  const checked = (name) => findAll(`[name="${name}"]:checked`, form).map((box) => box.value);
  const filters = findAll("[data-filter]", form).map((field) => {
    const [first, second] = findAll("input, select", field).map((control) => control.value);
    return [field.dataset.filter, second == null ? first : rangeOf(first, second)];
  });
  return {
    clouds: checked("cloud"),
    regions: Object.fromEntries(
      findAll("[data-region-of]", form).map((select) => [select.dataset.regionOf, select.value]),
    ),
    prices: form.elements.prices.value,
    os: form.elements.os.value,
    isPricedOnly: form.elements.priced.checked,
    filters: Object.fromEntries(filters.filter(([, text]) => text)),
    columns: checked("column"),
  };
}

/**
 * Adds what a cloud's files tell: its regions' names, and the values that its types have.
 * @param {string} cloud
 * @param {{rows: any[], regions: Map<string, any>}} loaded
 */
export function addChoices(cloud, { rows, regions }) {
  const places = findAll("[data-region-of]", form).find((select) => select.dataset.regionOf === cloud);
  for (const each of places.options) each.textContent = regionLabel(each.value, regions);

  for (const column of FILTERED.filter((each) => each.kind === "text")) {
    const select = find(`[data-filter="${column.key}"] select`, form);
    const offered = [...select.options].map((each) => each.value);
    const found = new Set(rows.flatMap((row) => alternativesIn(column.value(row) ?? "")));
    const values = [...new Set([...offered, ...found])]
      .filter(Boolean)
      .sort(new Intl.Collator("en", { numeric: true }).compare);
    select.replaceChildren(
      option("", "any"),
      ...values.map((value) => option(value, column.text(value), select.value)),
    );
  }
}

/**
 * A marked field is never left in a closed section.
 * @param {Map<string, string>} faults by column
 */
export function markFaults(faults) {
  for (const field of findAll("[data-filter]", form)) {
    const [fault, remark] = [faults.get(field.dataset.filter), find(".remark", field)];
    remark.hidden = !fault;
    remark.textContent = fault ?? "";
    for (const input of findAll("input", field)) {
      input.ariaInvalid = fault ? "true" : null;
      input.setAttribute("aria-describedby", remark.id);
    }
    if (fault) for (const section of findAll("details", form)) section.open ||= section.contains(field);
  }
}
