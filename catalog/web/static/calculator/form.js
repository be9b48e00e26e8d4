// The form: filled from a state, and read back into one.

import { find, findAll, html, linkButton } from "./dom.js";
import { capitalised, cloudName, listed } from "./format.js";
import { pricingName, pricingsIn } from "./prices.js";
import { LISTS, MOST_ROWS } from "./state.js";
import { tidied } from "./typed.js";

/** @import { State } from "./state.js" */

const NEW_ROWS = {
  pods: { cpu: "250m", memory_request: "2Gi", count: "10" },
  daemons: { cpu: "100m", memory_request: "128Mi" },
  machines: { vcpus: "32", size: "128Gi", price: "0.50" },
};
const ALL_CLOUDS = ["aws", "azure", "gcp"];
const OWN_PROFILE = "kubeadm";
/** The lists of choices outside any row, each with what a notice calls it. */
const CHOICES = {
  prices: "prices",
  zones: "zones",
  survive: "the spare",
  gpu_maker: "GPU maker",
  arch: "architecture",
  memory: "memory estimate",
};

const field = (name, within) => find(`[name="${name}"]`, within);
const copyOf = (list) => find(`#${list}-row`).content.firstElementChild.cloneNode(true);
const rowsIn = (list) => findAll(`#${list} > fieldset`);
const valuesOf = (row, names) => Object.fromEntries(names.map((name) => [name, field(name, row).value]));

function unusedMachineName() {
  const names = rowsIn("machines").map((row) => field("name", row).value.trim());
  let number = 1;
  while (names.includes(`server-${number}`)) number++;
  return `server-${number}`;
}

export class Form {
  #element = find("#question");
  /** @type {any} */
  #index;
  /** @type {string[]} */
  #missing = [];
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#element.addEventListener("input", () => this.#changed());
    this.#element.addEventListener("submit", (event) => event.preventDefault());
    this.#element.addEventListener("click", ({ target }) => {
      if (target.dataset.add) this.#add(target.dataset.add);
      else if (target.matches(".remove")) this.#remove(target.closest(".row"));
    });
  }

  /**
   * Returns what the state asks for that the release or the form does not have.
   * @param {State} state
   * @param {any} index
   */
  fill(state, index) {
    this.#index = index;
    this.#missing = [];
    for (const [list, { key }] of Object.entries(LISTS)) {
      find(`#${list}`).replaceChildren(...state[list].slice(0, MOST_ROWS).map((row) => this.#row(list, row)));
      if (state[list].length > MOST_ROWS) this.#missing.push(`more than ${MOST_ROWS} of “${key}”`);
    }
    find("#clouds").replaceChildren(...index.clouds.map((cloud) => this.#cloudRow(cloud, state)));
    const absent = ALL_CLOUDS.filter((cloud) => !index.clouds.some((each) => each.cloud === cloud));
    if (absent.length) find("#clouds").append(html("p", { class: "fine" }, `This release lacks ${listed(absent.map(cloudName))}.`));
    const clouds = [...(state.places ?? []), ...state.unticked].map(({ cloud }) => cloud.toLowerCase());
    clouds.forEach((cloud, at) => {
      if (!index.clouds.some((each) => each.cloud === cloud)) this.#missing.push(`cloud “${cloud}”`);
      else if (clouds.indexOf(cloud) < at) this.#missing.push(`a second region of “${cloud}”`);
    });

    const { prices, platform, min_nodes, min_cpu_score, arch, memory, include } = this.#element.elements;
    const option = (pricing) => html("option", { value: pricing }, capitalised(pricingName(pricing)));
    prices.replaceChildren(...pricingsIn(index).map(([label, group]) => html("optgroup", { label }, group.map(option))));
    const wanted = { ...state, prices: state.prices.replace(/:no_upfront$/, ""), zones: state.zones.replace(/^1$/, "") };
    for (const [name, what] of Object.entries(CHOICES)) {
      const select = field(name, this.#element);
      select.value = this.#among([...select.options].map(({ value }) => value), wanted[name], what);
    }
    platform.checked = this.#among(["yes", "no"], state.platform, "platform") === "yes";
    min_nodes.value = state.min_nodes;
    min_cpu_score.value = state.min_cpu_score;
    const kinds = ["", ...[...include].map((box) => box.value)];
    const included = state.include.map((kind) => this.#among(kinds, kind, "the kind of type"));
    for (const kind of included.filter((each, at) => each && included.indexOf(each) < at)) this.#missing.push(`“${kind}” a second time`);
    for (const box of include) box.checked = included.includes(box.value);
    find("#options").open ||= Boolean(arch.value || min_nodes.value || min_cpu_score.value || included.length || memory.value !== "low");
    this.#arrange();
    return this.#missing;
  }

  /** @returns {Partial<State>} */
  read() {
    const { platform, include } = this.#element.elements;
    const lists = Object.entries(LISTS).map(([list, { fields }]) => [list, rowsIn(list).map((row) => valuesOf(row, fields))]);
    /** @type {(isTicked: boolean) => any[]} */
    const places = (isTicked) =>
      rowsIn("clouds").filter((row) => field("cloud", row).checked === isTicked).map((row) => valuesOf(row, ["cloud", "region", "profile"]));
    const isDefault = ({ cloud, region, profile }) =>
      this.#index.clouds.some((each) => each.cloud === cloud && each.default_region === region && each.default_profile === profile);
    return {
      ...valuesOf(this.#element, [...Object.keys(CHOICES), "min_nodes", "min_cpu_score"]),
      ...Object.fromEntries(lists),
      platform: platform.checked ? "yes" : "no",
      include: [...include].filter((box) => box.checked).map((box) => box.value),
      places: places(true),
      unticked: places(false).filter((place) => !isDefault(place)),
    };
  }

  /**
   * What the machine that has this name now is called at any later time. Null if there is no such machine.
   * @param {string} name
   */
  followMachine(name) {
    const input = rowsIn("machines").map((row) => field("name", row)).find((each) => tidied(each.value) === name);
    return input ? () => tidied(input.value) : null;
  }

  /**
   * Puts each remark under its row, ties it to its field, and opens a section that would hide it.
   * @param {import("./question.js").Remark[]} remarks
   * @returns {{text: string, reveal: () => void} | undefined} the first error, and the way to its field
   */
  mark(remarks) {
    for (const old of findAll(".remark", this.#element)) old.remove();
    for (const input of findAll("[aria-describedby]", this.#element)) {
      input.removeAttribute("aria-describedby");
      input.removeAttribute("aria-invalid");
    }
    const errors = remarks.flatMap(({ list, at = 0, field: name, text, isError }, number) => {
      const input = field(name, list ? rowsIn(list)[at] : this.#element);
      const label = input.parentElement.firstChild.textContent.trim();
      const attributes = { id: `remark-${number}`, class: isError ? "remark error" : "remark" };
      input.closest(".fields").append(html("p", attributes, html("b", {}, `${label}: `), text));
      input.setAttribute("aria-describedby", attributes.id);
      const openSection = () => input.closest("details")?.setAttribute("open", "");
      openSection();
      if (!isError) return [];
      input.setAttribute("aria-invalid", "true");
      const row = list ? `${find("legend", input.closest(".row")).textContent}, ` : "";
      const reveal = () => {
        openSection();
        input.focus();
      };
      return { text: `${row}${label}: ${text}`, reveal };
    });
    return errors[0];
  }

  #changed() {
    this.#arrange();
    this.#onChange();
  }

  #add(list) {
    const row = find(`#${list}`).appendChild(this.#row(list, { ...NEW_ROWS[list], name: unusedMachineName() }));
    find("input", row).select();
    this.#changed();
  }

  /** The row that was removed last leaves a line in its place, which brings it back. */
  #remove(row) {
    find(".removed", this.#element)?.remove();
    const undo = linkButton("Undo", () => {
      line.replaceWith(row);
      find("input", row).focus();
      this.#changed();
    });
    const line = html("p", { class: "removed" }, `${find("legend", row).textContent} was removed. `, undo);
    row.replaceWith(line);
    undo.focus({ preventScroll: true });
    this.#changed();
  }

  /** The first of `known` stands in for a value that is not among them. */
  #among(known, wanted, what) {
    const found = known.find((value) => value.toLowerCase() === wanted?.toLowerCase());
    if (wanted && found === undefined) this.#missing.push(`${what} “${wanted}”`);
    return found ?? known[0];
  }

  #offer(select, names, wanted, fallback) {
    const meaning = (name) => this.#index.profiles.find((each) => each.profile === name)?.description;
    select.append(...names.map((name) => html("option", { value: name, title: meaning(name) }, name)));
    select.value = this.#among([fallback, ...names], wanted, select.name);
  }

  #row(list, values) {
    const row = copyOf(list);
    for (const input of findAll("input", row)) input.value = values[input.name] ?? "";
    if (list === "machines") {
      const names = this.#index.profiles.filter((each) => !each.cloud).map((each) => each.profile);
      this.#offer(field("profile", row), names, values.profile, OWN_PROFILE);
    }
    return row;
  }

  #cloudRow({ cloud, regions, profiles, default_region, default_profile }, { places, unticked }) {
    const row = copyOf("clouds");
    const [ticked, left] = [places, unticked].map((some) => some?.find((each) => each.cloud.toLowerCase() === cloud));
    const place = ticked ?? left;
    Object.assign(field("cloud", row), { value: cloud, checked: Boolean(ticked) || !(places || left) });
    find("span", row).textContent = cloudName(cloud);
    const isManaged = (name) => this.#index.profiles.some((each) => each.profile === name && each.cloud);
    const names = profiles.map((each) => each.profile).sort((a, b) => isManaged(b) - isManaged(a));
    this.#offer(field("region", row), regions.map((each) => each.region), place?.region, default_region);
    this.#offer(field("profile", row), names, place?.profile, default_profile);
    for (const select of findAll("select", row)) select.setAttribute("aria-label", `${cloudName(cloud)} ${select.name}`);
    return row;
  }

  /** Numbers the rows, and shows the controls that apply. */
  #arrange() {
    for (const list of Object.keys(LISTS)) {
      const rows = rowsIn(list);
      const noun = find("legend", find(`#${list}-row`).content).textContent;
      rows.forEach((row, at) => {
        const title = `${noun} ${at + 1}`;
        if (find("legend", row).textContent === title) return;
        find("legend", row).textContent = title;
        find(".remove", row).setAttribute("aria-label", `Remove ${title}`);
      });
      find(`[data-add="${list}"]`).hidden = rows.length >= MOST_ROWS;
      if (rows.length >= MOST_ROWS) find(`#${list} .removed`)?.remove();
    }
    find("#gpu-maker").hidden = !rowsIn("pods").some((row) => Number(field("gpus", row).value.replace(/\D/g, "")));
  }
}
