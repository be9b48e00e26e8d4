// The type view: ties the chosen region and profile to each card.

import { oldest, staleCaution } from "../calculator/ages.js";
import { find, html } from "../calculator/dom.js";
import { HOURS_A_MONTH } from "../calculator/fit.js";
import { counted, dollars, hourly } from "../calculator/format.js";
import { carried, keepPosition, lastLink, lastValues, noteLink, resumed } from "../calculator/journey.js";
import { cloudLabel } from "../calculator/marks.js";
import { holdingStill, redraw } from "../calculator/steady.js";
import { everyProfile, terms } from "./allocatable.js";
import { alternatives } from "./alternatives.js";
import { MOST_COMPARED } from "./choices.js";
import { isSameId } from "./columns.js";
import { customForm } from "./custom-form.js";
import { cautionsOf, figure, tag } from "./facts.js";
import { drawNotices, fillWhenLoaded, followLinks } from "./frame.js";
import { hardware } from "./hardware.js";
import { priceHistory } from "./history.js";
import { pricedAs, typeLink } from "./link.js";
import { subjectOf } from "./subject.js";
import { fine, unfolded } from "./tables.js";
import { REGION_SORTS, everyPlan, everyRegion, offersIn } from "./type-prices.js";
import { breakable, footingOf, regionLabel, secondHand } from "./types.js";

/** @import { Subject } from "./subject.js" */
/** @typedef {{region: string, profile: string, prices: string, os: string, sort: string}} Chosen */

const SELECTS = ["region", "profile", "os"];

/** @type {Subject} */
let subject;
/** @type {Chosen} */
let chosen;
const settle = keepPosition("type", () => [...unfolded], (labels) => {
  for (const label of labels) unfolded.add(label);
  drawTables();
});

/** Links to the other views as they were left, with this type added. */
function onward(offer) {
  const { cloud, instance_type: name, family } = subject.type;
  const id = `${cloud},${name}`;
  const ofOtherClouds = (view, key) => lastValues(view, key).filter((value) => value && value.split(",")[0] !== cloud);
  const others = lastValues("catalogue", "compare").filter((each) => !isSameId(each, id));
  const always = carried({ ...chosen, release: subject.named });
  const browsing = {
    ...always,
    os: [chosen.os !== "linux" && chosen.os],
    ...(offer && { region: [...ofOtherClouds("catalogue", "region"), `${cloud},${offer.region}`] }),
  };
  // A calculator's link without clouds means all of them.
  const isOnAll = lastLink("index") && !lastValues("index", "cloud").length;
  const kept = isOnAll ? subject.release.index.clouds.map((each) => each.cloud).filter((each) => each !== cloud) : ofOtherClouds("index", "cloud");
  const fitting = {
    ...always,
    cloud: [...kept, `${cloud},${chosen.region},${chosen.profile}`],
    unticked: ofOtherClouds("index", "unticked"),
    type: [id],
    search: [],
  };
  const link = (text, href) => html("a", { href }, text);
  return [
    !subject.model && link("Compare with others", resumed("catalogue", { ...browsing, compare: [...others.slice(1 - MOST_COMPARED), id], search: [], view: [] })),
    link(`The ${family} series`, resumed("catalogue", { ...browsing, cloud: [cloud], family: [family] }, ["compare", "columns", "sort"])),
    offer && !subject.model && link("Fit pods on it", resumed("index", fitting)),
  ];
}

function summary(offer) {
  const { type, regions } = subject;
  const { cloud, instance_type: name } = type;
  const stat = (value, meaning) => html("p", {}, html("b", {}, value), " ", html("span", {}, meaning));
  const system = chosen.os === "windows" ? " with Windows" : "";
  const price = (rate, plan) =>
    rate?.usd == null
      ? stat(rate?.freshness.isExpired ? "Expired" : "No price", plan + system)
      : stat(hourly(rate.usd), `an hour ${plan}${system}, ${dollars(rate.usd * HOURS_A_MONTH)} a month`);
  const accelerators =
    type.accelerators > 0 && `${figure(type.accelerators)} × ${type.accelerator_model ?? "accelerator"}`;
  const given = offer ? [offer.onDemand, offer.spot].filter((rate) => rate.usd != null) : [];
  const credit = given.length && regions.get(offer.region)?.credit;
  const ofPrices = [staleCaution(oldest(given.map((rate) => rate.freshness))), credit && secondHand(credit)];
  const cautions = [...cautionsOf(type), ...ofPrices.filter(Boolean)];
  return [
    html(
      "header",
      {},
      html("h1", {}, html("span", {}, breakable(name)), cautions.map(tag)),
      html(
        "p",
        { class: "where" },
        cloudLabel(cloud),
        [offer && regionLabel(offer.region, regions), accelerators]
          .filter(Boolean)
          .map((part) => ` · ${part}`),
      ),
      cautions.length > 0 && fine(cautions.map(([, meaning]) => meaning).join(" ")),
      html("p", { class: "onward" }, onward(offer)),
    ),
    html(
      "div",
      { class: "stats" },
      stat(counted(type.vcpus, "vCPU"), type.architecture ?? "architecture unknown"),
      stat(`${figure(type.memory_mib / 1024)} GiB`, "of memory, as advertised"),
      price(offer?.onDemand, "on demand"),
      price(offer?.spot, "as spot"),
    ),
  ];
}

const nowhere = () => [fine("No region of this release lists it.")];

/** The tables whose rows choose the profile and the region. */
function drawTables() {
  const offers = offersIn(subject, chosen.os);
  const from = (box) => (change) => holdingStill(find(box), () => choose(change));
  redraw(find("#profiles"), everyProfile(subject, chosen.profile, (profile) => from("#profiles")({ profile })));
  redraw(find("#regions"), offers.length ? everyRegion(subject, offers, chosen, from("#regions")) : nowhere());
}

/** @param {string[]} linkRemarks */
async function draw(linkRemarks) {
  const [drawn, asked] = [subject, chosen];
  const { region, profile } = chosen;
  const offer = offersIn(subject, chosen.os).find((each) => each.region === region);

  drawNotices(linkRemarks, subject.release, offer ? [footingOf(subject.type.cloud, region, subject.regions, offer.freshnesses)] : []);
  for (const key of SELECTS) find(`#${key}`).value = chosen[key];
  redraw(find("#summary"), summary(offer));
  drawTables();
  noteLink("type", { ...chosen, release: subject.named });
  await Promise.all([
    fillWhenLoaded(find("#history"), async () => (offer ? priceHistory(drawn, region, asked.os) : nowhere())),
    fillWhenLoaded(find("#alternatives"), async () => (offer ? alternatives(drawn, asked) : nowhere())),
    fillWhenLoaded(find("#allocatable"), () => terms(drawn, profile, region)),
    fillWhenLoaded(find("#plans"), async () => (offer ? everyPlan(drawn, offer, asked) : nowhere())),
  ]);
  if (asked === chosen) settle();
}

/** The fragment for a type of this cloud, with all that was chosen here. @param {string} name */
function fragmentFor(name) {
  const link = typeLink({ cloud: subject.type.cloud, type: name, ...chosen, release: subject.named });
  return link.slice(link.indexOf("#"));
}

/** @param {Partial<Chosen>} change */
function choose(change) {
  chosen = { ...chosen, ...change };
  history.replaceState(null, "", fragmentFor(subject.type.instance_type));
  if ("sort" in change) drawTables();
  else draw([]);
}

for (const key of SELECTS) {
  find(`#${key}`).addEventListener("change", ({ target }) => choose({ [key]: target.value }));
}

followLinks(async (release, link, named) => {
  document.title = "Instance type · instance-catalog";
  const found = await subjectOf(release, named, link.one("cloud"), link.one("type"));
  return () => {
    subject = found;
    const { cloud, type, file, entry } = subject;
    const regions = offersIn(subject, "linux").map((offer) => offer.region);
    const usual = (choices, preferred) => (choices.includes(preferred) ? preferred : (choices[0] ?? ""));
    const { prices, os } = pricedAs(link, release.index);
    const systems = "windows_prices" in entry ? ["linux", "windows"] : ["linux"];
    chosen = {
      region: link.choice("region", link.one("region"), regions, usual(regions, cloud.default_region)),
      profile: link.choice("profile", link.one("profile"), file.profiles, usual(file.profiles, cloud.default_profile)),
      prices,
      os: link.choice("system", os, systems, "linux"),
      sort: link.choice("order", link.one("sort"), REGION_SORTS),
    };
    document.title = `${type.instance_type} · instance-catalog`;
    find("#os").hidden = !regions.length || systems.length < 2;
    find("#region").hidden = !regions.length;
    find("#region").replaceChildren(
      ...regions.toSorted().map((value) => html("option", { value }, regionLabel(value, subject.regions))),
    );
    find("#profile").replaceChildren(...file.profiles.map((name) => html("option", {}, name)));
    redraw(find("#hardware"), hardware(type), customForm(subject, (name) => (location.hash = fragmentFor(name))));
    draw(link.remarks());
  };
});
