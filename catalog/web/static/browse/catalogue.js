// The catalogue view: ties the link, the form and each cloud's files to the table.

import { thisHour } from "../calculator/ages.js";
import { find, html, linkButton } from "../calculator/dom.js";
import { cloudName, counted, listed, whole } from "../calculator/format.js";
import { keepPosition, noteLink } from "../calculator/journey.js";
import { pricingName } from "../calculator/prices.js";
import { exactFirst, searched } from "../calculator/search.js";
import { announce, redraw } from "../calculator/steady.js";
import { FIRST_SORT, MOST_COMPARED, choicesIn, linkTo } from "./choices.js";
import { cautionsOfRow, columnsShown, idOf, isSameId, rowsIn, sorted } from "./columns.js";
import { downloadCsv } from "./csv.js";
import { shapeNamed } from "./custom.js";
import { filtered, understood } from "./filters.js";
import { addChoices, emptyFilters, fillForm, markFaults, readForm } from "./form.js";
import { Unavailable, drawNotices, failure, followLinks, notice, tooOld } from "./frame.js";
import { typeLink } from "./link.js";
import { comparison, typesTable } from "./listing.js";

/** @import { Release } from "../calculator/release.js" */
/** @import { Choices } from "./choices.js" */

const PAGE_ROWS = 50;

/** @type {Release} */
let release;
/** @type {Choices} */
let choices;
/** @type {string[]} */
let linkRemarks = [];
/**
 * By cloud. Each loads on its own, so that one that hangs does not hold up the others.
 * @type {Map<string, {asked: string, rows?: any[], footing?: import("../calculator/about.js").Footing, error?: unknown}>}
 */
const loads = new Map();
/** @type {any[]} */
let matches = [];
let mostShown = PAGE_ROWS;
const settle = keepPosition("catalogue", () => mostShown, (rows) => {
  mostShown = rows;
  draw();
});

const nothing = (...content) => html("p", { class: "nothing" }, ...content);
const cloudOf = (id) => id.split(",")[0].toLowerCase();
const pricesName = () => `${pricingName(choices.prices)}${choices.os === "windows" ? ", Windows" : ""}`;
const nameOf = (id) => id.slice(id.indexOf(",") + 1);

/** The clouds whose figures the visitor is waiting for or looking at. */
function cloudsInView() {
  const wanted = choices.isComparing ? choices.compared.map(cloudOf) : choices.clouds;
  return release.index.clouds.filter(({ cloud }) => wanted.includes(cloud));
}

async function load(cloud) {
  const region = choices.regions[cloud.cloud];
  const asked = `${region} ${choices.prices} ${choices.os} ${thisHour()}`;
  if (loads.get(cloud.cloud)?.asked === asked) return;
  const waiting = { asked };
  loads.set(cloud.cloud, waiting);
  const outcome = await rowsIn(release, cloud, region, choices).catch((error) => ({ error }));
  if (loads.get(cloud.cloud) !== waiting) return;
  loads.set(cloud.cloud, { asked, ...outcome });
  if ("rows" in outcome) addChoices(cloud.cloud, outcome);
  if (draw()) settle();
}

function refresh() {
  cloudsInView().forEach(load);
  if (draw()) settle();
}

/** @param {Partial<Choices>} change */
function edit(change) {
  if (!change.compared) {
    mostShown = PAGE_ROWS;
    find("#listing .scroll")?.scrollTo({ top: 0 });
  }
  choices = { ...choices, ...change };
  linkRemarks = [];
  refresh();
  history.replaceState(null, "", linkTo(choices, release.index));
  noteLink("catalogue", choices);
}

/** A line for each cloud whose types are not on screen. */
function gaps() {
  const lines = cloudsInView().flatMap(({ cloud }) => {
    const { rows, error } = loads.get(cloud) ?? {};
    if (rows) return [];
    const retry = () => {
      loads.delete(cloud);
      refresh();
    };
    if (error instanceof Unavailable) return failure(error, retry);
    return error
      ? failure(error, retry, `${cloudName(cloud)} is missing below. `)
      : notice(`Loading ${cloudName(cloud)}…`);
  });
  return [...new Map(lines.map((line) => [line.textContent, line])).values()];
}

/** No list holds a custom type, but it has a page. */
function customLink() {
  const [name, { prices, regions }] = [shapeNamed(choices.search)?.name, choices];
  return name && html("a", { href: typeLink({ cloud: "gcp", type: name, region: regions.gcp ?? "", prices, release: choices.release }) }, `Open the custom type ${name}.`);
}

function drawList(rows, isWhole) {
  const { filters, faults } = understood(choices.filters);
  markFaults(faults);
  if (faults.size) return [nothing("Correct the marked filter to see the types.")];
  if (!choices.clouds.length) return [nothing("Pick a cloud to see its types.")];
  if (!rows.length) return [];

  const labels = (row) => cautionsOfRow(row).map(([label]) => label);
  const found = searched(sorted(rows, FIRST_SORT), choices.search, (row) => row, labels);
  const priced = found.filter((row) => !choices.isPricedOnly || row.price?.usdPerHour != null);
  const { passed, undecided, unknownColumns } = filtered(priced, filters);
  matches = choices.sort ? exactFirst(sorted(passed, choices.sort), choices.search, (row) => row) : passed;

  const share = matches.length < rows.length ? `${whole(matches.length)} of ` : "";
  const scope = isWhole ? "" : ` on ${listed(new Set(rows.map((row) => cloudName(row.cloud))))} only`;
  find("#count").textContent = `${share}${counted(rows.length, "type")}${scope} · ${pricesName()}`;

  const more = linkButton("Show more", () => {
    const firstNew = mostShown;
    mostShown *= 2;
    draw();
    find(`#listing tbody tr:nth-child(${firstNew + 1}) a`).focus();
  });
  const unheardOf = filters.filter(({ column, test }) => column.kind === "text" && !rows.some((row) => test(column.value(row) ?? "")));
  const titles = listed([...unknownColumns].map((column) => `“${column.title}”`));
  return [
    ...unheardOf.map(({ column }) => isWhole && notice(`No type here has “${choices.filters[column.key]}” as its “${column.title}”.`)),
    undecided.length &&
      html(
        "p",
        { class: "fine", id: "undecided" },
        `Left out, since ${titles} is unknown: ${counted(undecided.length, "type")}.`,
      ),
    matches.length ? typesTable(matches.slice(0, mostShown), choices, edit) : nothing(`No type${scope} matches. `, customLink()),
    matches.length > mostShown &&
      html("p", {}, more, html("span", { class: "fine" }, ` The first ${whole(mostShown)} are listed.`)),
  ];
}

const rowWithId = (id) => loads.get(cloudOf(id))?.rows?.find((row) => isSameId(idOf(row), id));

/** A line for each type to compare that the release is known to lack. */
function unknownTypes() {
  const isAwaited = (id) => cloudOf(id) in choices.regions && !loads.get(cloudOf(id))?.rows;
  const lacking = choices.compared.filter((id) => !isAwaited(id) && !rowWithId(id));
  return lacking.map((id) => notice(`Release ${release.index.version} has no type “${id}” to compare.`));
}

function drawComparison() {
  const found = choices.compared.map(rowWithId);
  const back = html("a", { href: linkTo({ ...choices, isComparing: false }, release.index) }, "← All types");
  return [
    html("div", { class: "bar-above" }, html("h2", {}, `Side by side · ${pricesName()}`), back),
    found.some(Boolean) && comparison(found.filter(Boolean), choices, edit),
  ];
}

function drawPicked() {
  const { compared, isComparing } = choices;
  const chip = (id) => {
    const button = html(
      "button",
      { type: "button", class: "chip", "aria-label": `Do not compare ${nameOf(id)}` },
      `${nameOf(id)} ×`,
    );
    button.addEventListener("click", () => edit({ compared: compared.filter((each) => each !== id) }));
    return button;
  };
  const href = linkTo({ ...choices, isComparing: true }, release.index);
  const go = html("a", { class: "button", href }, "Compare");
  const room = html("span", { class: "fine" }, `${compared.length} of at most ${MOST_COMPARED}`);
  find("#picked").hidden = isComparing || !compared.length;
  redraw(find("#picked"), html("div", {}, compared.map(chip)), room, go);
}

/** Returns whether no cloud is still on its way. */
function draw() {
  const inView = cloudsInView();
  const states = inView.map(({ cloud }) => loads.get(cloud));
  const rows = states.flatMap((state) => state?.rows ?? []);
  const isWhole = states.every((state) => state?.rows);
  const filterCount = Object.keys(choices.filters).length + Number(choices.isPricedOnly);

  matches = [];
  find("#count").textContent = "";
  drawNotices(linkRemarks, release, states.flatMap((state) => state?.footing ?? []));
  announce(find("#gaps"), gaps());
  redraw(find("#listing"), unknownTypes(), choices.isComparing ? drawComparison() : drawList(rows, isWhole));
  drawPicked();
  find("main").classList.toggle("comparing", choices.isComparing);
  redraw(find("#filter-count"), filterCount ? [`${filterCount} set `, linkButton("Clear", clearFilters)] : []);
  // A file that lacks a cloud would not say so once it is saved.
  find("#csv").disabled = !isWhole || !matches.length;
  const isBusy = states.some((state) => !state?.rows && !state?.error);
  find("#found").setAttribute("aria-busy", String(isBusy));
  return !isBusy;
}

/** @param {MouseEvent} event on a button in a summary, which would otherwise fold its section */
function clearFilters(event) {
  event.preventDefault();
  find("#filters summary").focus();
  emptyFilters();
  edit(readForm());
}

find("#choices").addEventListener("input", () => edit(readForm()));
find("#words").addEventListener("input", ({ target }) => edit({ search: target.value }));
find("#csv").addEventListener("click", () =>
  downloadCsv(matches, columnsShown(choices), release.index.version),
);
find("#skip").addEventListener("click", () => find("#found").focus());
find("#filters").open = matchMedia("(min-width: 901px)").matches;

followLinks(async (opened, link, named) => {
  if (!opened.index.clouds.every((cloud) => cloud.hardware_path)) throw tooOld(opened);
  return () => {
    const wasComparing = choices?.isComparing;
    release = opened;
    choices = choicesIn(link, release.index, named);
    linkRemarks = link.remarks();
    mostShown = PAGE_ROWS;
    loads.clear();
    fillForm(choices, release.index);
    noteLink("catalogue", choices);
    const profiles = release.index.clouds.map(
      ({ cloud, default_profile: profile }) => `${profile} on ${cloudName(cloud)}`,
    );
    find("#default-profiles").textContent = `the profile ${listed(profiles)}`;
    if (wasComparing === !choices.isComparing) {
      scrollTo(0, 0);
      find("#found").focus({ preventScroll: true });
    }
    refresh();
  };
});
