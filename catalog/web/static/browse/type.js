// The type view: finds the link's type, and ties the chosen region and profile to each card.

import { find, html } from "../calculator/dom.js";
import { cloudName, counted, dollars, hourly, listed } from "../calculator/format.js";
import { cloudLabel } from "../calculator/marks.js";
import { isNamedBy, searched } from "../calculator/search.js";
import { everyProfile, terms } from "./allocatable.js";
import { cautionsOf, figure, tag } from "./facts.js";
import { Unavailable, drawNotices, fillWhenLoaded, followLinks, redraw } from "./frame.js";
import { hardware } from "./hardware.js";
import { priceHistory } from "./history.js";
import { fragmentOf, typeLink } from "./link.js";
import { fine } from "./tables.js";
import { everyPlan, everyRegion, offersIn } from "./type-prices.js";
import { HOURS_A_MONTH, STALE, breakable, hardwareOf, regionLabel } from "./types.js";

/** @import { Release } from "../calculator/release.js" */

/**
 * The type on screen, with all that its cards draw on.
 * @typedef {object} Subject
 * @property {Release} release
 * @property {string} named the release that the link names, if any
 * @property {any} cloud its cloud's entry in the index
 * @property {any} type its row of instance_types
 * @property {any} file its types file
 * @property {any} entry its part of that file
 * @property {any[]} offers
 * @property {Map<string, string | null>} regionNames
 */

const MOST_SUGGESTED = 5;

/** @type {Subject} */
let subject;
let chosen = { region: "", profile: "" };

const catalogueLink = (text, named, ...entries) =>
  html("a", { href: `catalogue.html${fragmentOf([...entries, ["release", named || null]])}` }, text);

/** @type {(release: Release, named: string, askedCloud: string, name: string) => Promise<Subject>} */
async function subjectOf(release, named, askedCloud, name) {
  const { clouds, version } = release.index;
  const browse = catalogueLink("Browse the catalogue.", named);
  if (!name.trim()) throw new Unavailable("The link names no type.", browse);
  const candidates = clouds.filter(({ cloud }) => !askedCloud || cloud === askedCloud.trim().toLowerCase());
  if (!candidates.length) {
    const others = listed(clouds.map(({ cloud }) => cloudName(cloud)));
    throw new Unavailable(`Release ${version} has no types of “${cloudName(askedCloud)}”, only of ${others}.`, browse);
  }

  const types = (await Promise.all(candidates.map((cloud) => hardwareOf(release, cloud)))).flatMap(
    (each) => each.types,
  );
  const near = searched(types, name, (each) => each);
  const spellings = near.filter((each) => isNamedBy(each, name));
  const type = types.find((each) => each.instance_type === name) ?? (spellings.length === 1 && spellings[0]);
  if (!type) {
    const suggestion = (each) => [
      html(
        "a",
        { href: typeLink({ cloud: each.cloud, type: each.instance_type, release: named }) },
        each.instance_type,
      ),
      " · ",
    ];
    throw new Unavailable(
      `Release ${version} has no type “${name}”.`,
      ...near.slice(0, MOST_SUGGESTED).flatMap(suggestion),
      browse,
    );
  }

  const cloud = candidates.find((each) => each.cloud === type.cloud);
  const [file, { regionNames }] = await Promise.all([release.file(type.path), hardwareOf(release, cloud)]);
  const entry = file.types.find((each) => each.instance_type === type.instance_type);
  return { release, named, cloud, type, file, entry, offers: offersIn(entry), regionNames };
}

function summary(offer) {
  const { type, named } = subject;
  const { cloud, instance_type: name } = type;
  const stat = (value, meaning) => html("p", {}, html("b", {}, value), " ", html("span", {}, meaning));
  const price = (usd, plan) =>
    usd == null
      ? stat("No price", plan)
      : stat(hourly(usd), `an hour ${plan}, ${dollars(usd * HOURS_A_MONTH)} a month`);
  const accelerators =
    type.accelerators > 0 && `${figure(type.accelerators)} × ${type.accelerator_model ?? "accelerator"}`;
  const cautions = [...cautionsOf(type), ...(offer?.isStale ? [STALE] : [])];
  const place = offer ? [["region", `${cloud},${offer.region}`]] : [];
  const calculator = fragmentOf([
    ["cloud", `${cloud},${chosen.region},${chosen.profile}`],
    ["type", `${cloud},${name}`],
    ["release", named || null],
  ]);
  return [
    html(
      "header",
      {},
      html("h1", {}, html("span", {}, breakable(name)), cautions.map(tag)),
      html(
        "p",
        { class: "where" },
        cloudLabel(cloud),
        [offer && regionLabel(offer.region, subject.regionNames), accelerators]
          .filter(Boolean)
          .map((part) => ` · ${part}`),
      ),
      cautions.length > 0 && fine(cautions.map(([, meaning]) => meaning).join(" ")),
      html(
        "p",
        { class: "onward" },
        catalogueLink("Compare with others", named, ...place, ["compare", `${cloud},${name}`]),
        catalogueLink(`The ${type.family} series`, named, ["cloud", cloud], ...place, ["family", type.family]),
        offer && html("a", { href: `index.html${calculator}` }, "Fit pods on it"),
      ),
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

/** @param {string[]} linkRemarks */
function draw(linkRemarks) {
  const { release, cloud, offers } = subject;
  const { region, profile } = chosen;
  const offer = offers.find((each) => each.region === region);
  const nowhere = () => [fine("No region of this release lists it.")];

  drawNotices(linkRemarks, release, offer ? [{ cloud, region }] : []);
  find("#region").value = region;
  find("#profile").value = profile;
  redraw(find("#summary"), summary(offer));
  redraw(
    find("#profiles"),
    everyProfile(subject, profile, (name) => choose({ profile: name })),
  );
  redraw(find("#regions"), offer ? everyRegion(subject, region, (name) => choose({ region: name })) : nowhere());
  redraw(find("#history"), offer ? priceHistory(subject, offer) : nowhere());
  const drawn = subject;
  fillWhenLoaded(find("#allocatable"), () => terms(drawn, profile, region));
  fillWhenLoaded(find("#plans"), async () => (offer ? everyPlan(drawn, offer) : nowhere()));
}

/** @param {Partial<typeof chosen>} change */
function choose(change) {
  chosen = { ...chosen, ...change };
  draw([]);
  const { type, named } = subject;
  const link = typeLink({ cloud: type.cloud, type: type.instance_type, ...chosen, release: named });
  history.replaceState(null, "", link.slice(link.indexOf("#")));
}

for (const key of ["region", "profile"]) {
  find(`#${key}`).addEventListener("change", ({ target }) => choose({ [key]: target.value }));
}

followLinks(async (release, link, named) => {
  document.title = "Instance type · instance-catalog";
  const found = await subjectOf(release, named, link.one("cloud"), link.one("type"));
  return () => {
    subject = found;
    const { cloud, type, file, offers, regionNames } = subject;
    const regions = offers.map((offer) => offer.region);
    const usual = (choices, preferred) => (choices.includes(preferred) ? preferred : (choices[0] ?? ""));
    chosen = {
      region: link.choice("region", link.one("region"), regions, usual(regions, cloud.default_region)),
      profile: link.choice("profile", link.one("profile"), file.profiles, usual(file.profiles, cloud.default_profile)),
    };
    document.title = `${type.instance_type} · instance-catalog`;
    find("#region").hidden = !regions.length;
    find("#region").replaceChildren(
      ...regions.toSorted().map((value) => html("option", { value }, regionLabel(value, regionNames))),
    );
    find("#profile").replaceChildren(...file.profiles.map((name) => html("option", {}, name)));
    redraw(find("#hardware"), hardware(type));
    draw(link.remarks());
  };
});
