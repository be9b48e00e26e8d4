// Ties the URL, the form and the release to the views.

import { drawNotices, drawRelease, drawSpotMeaning, drawUnopened, warnings } from "./about.js";
import { drawChosen, drawMessage, drawNothing } from "./chosen.js";
import { find, findAll, linkButton } from "./dom.js";
import { Form } from "./form.js";
import { listed } from "./format.js";
import { keepPosition, noteLink, onEachLink } from "./journey.js";
import { MarketLoader } from "./markets.js";
import { Plot } from "./plot.js";
import { understand } from "./question.js";
import { rank } from "./ranking.js";
import { Release } from "./release.js";
import { drawCommands } from "./shell.js";
import { ignoredIn, parse, serialise } from "./state.js";
import { holdingStill, ignoreStrayClicks } from "./steady.js";
import { Table, isSort } from "./table.js";
import { drawUnranked } from "./unranked.js";
import { viewOf } from "./view.js";

// How long the clouds that are ready wait for the others, so that a first answer is seldom replaced.
const GRACE_MILLISECONDS = 1000;

const results = find("#results");
const cards = findAll("#results > .card");
const form = new Form(() => edit({ ...form.read(), ...(chosenMachine && { type: ["own", chosenMachine()] }) }, calculate));
const table = new Table({ onSort: (sort) => edit({ sort }, draw), onChoose: chooseRow });
const plot = new Plot({ onChoose: (row) => chooseAt(find("#plot"), row) });
const settle = keepPosition("index", () => table.extent, (rows) => (table.extent = rows));
const actions = {
  showCheapest: () => search(""),
  showPlan() {
    find('[data-command="plan"]').open = true;
    find('[data-command="plan"] summary').focus();
    find("#commands").scrollIntoView({ block: "nearest" });
  },
  retry() {
    loader.forgetFailures();
    results.focus({ preventScroll: true });
    calculate();
  },
};

/** @type {import("./state.js").State} */
let state;
/** @type {MarketLoader} */
let loader;
/** @type {import("./view.js").Answer | null} */
let answer = null;
/** @type {string[]} */
let linkNotices = [];
/** @type {(() => string) | null} the name of the chosen machine, which may be typed over */
let chosenMachine = null;
let latestLink = 0; // a link that waited for the network gives way to one followed since
let graceTimer = 0;

function edit(change, then) {
  Object.assign(state, change);
  linkNotices = [];
  then();
  history.replaceState(null, "", serialise(state));
  noteLink("index", state);
}

/** @param {string[]} type a cloud and a name, or nothing */
function followChoice([cloud, name]) {
  chosenMachine = cloud === "own" ? form.followMachine(name) : null;
}

function choose({ node }) {
  const type = [node.cloud, node.instance_type];
  followChoice(type);
  edit({ type }, draw);
}

/** What was pointed at stays where it is, unless the answer is out of sight. */
function chooseAt(element, row) {
  holdingStill(element, () => choose(row));
  const { top, bottom } = find("#chosen header").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) find("#chosen").scrollIntoView();
}

function chooseRow(row, { byPointer }) {
  if (byPointer) chooseAt(find("#ranking"), row);
  else holdingStill(find("#ranking"), () => choose(row));
}

/** No card shrinks while the visitor types, or the page would grow too short to hold the box still. */
function typeSearch({ target }) {
  const heights = cards.map((card) => card.offsetHeight);
  followChoice([]);
  holdingStill(target, () => {
    edit({ search: target.value, type: [] }, draw);
    cards.forEach((card, at) => (card.style.minHeight = `${heights[at]}px`));
  });
}

/** A search that a button makes. The button goes with the redraw, so the focus needs a new place. */
function search(text) {
  find("#search").value = text;
  followChoice([]);
  edit({ search: text, type: [] }, draw);
  results.focus({ preventScroll: true });
}

function showPage(isShown) {
  for (const part of findAll("main, footer, .release")) part.hidden = !isShown;
}

async function followLink() {
  const turn = ++latestLink;
  const asked = parse(location.hash);
  if (!loader || asked.release !== state.release || find("main").hidden) {
    showPage(false);
    results.setAttribute("aria-busy", "true");
    drawNotices(["Loading…"]);
    const opened = await Release.open(asked.release).catch((error) => error);
    if (turn !== latestLink) return;
    if (opened instanceof Error) return drawUnopened(opened, serialise({ ...asked, release: "" }), followLink);
    loader = new MarketLoader(opened, () => find("main").hidden || calculate());
  }
  const missing = form.fill(asked, loader.release.index);
  if (!isSort(asked.sort)) missing.push(`the sort order “${asked.sort}”`);
  state = { ...asked, ...form.read(), sort: isSort(asked.sort) ? asked.sort : "" };
  followChoice(state.type);
  noteLink("index", state);
  linkNotices = [
    ...ignoredIn(location.hash),
    ...missing.map((what) => `The link asks for ${what}, which is not available. The page shows what is used.`),
  ];
  find("#search").value = state.search;
  showPage(true);
  drawRelease(loader.release);
  calculate();
}

/** Answers from the files that are here now. It runs again whenever one more arrives. */
function calculate({ isGraceOver = false } = {}) {
  clearTimeout(graceTimer);
  const { index } = loader.release;
  const { question, remarks } = understand(state);
  const fault = form.mark(remarks);
  if (fault) return withhold(fault.text, linkButton("Go to the field", fault.reveal));
  if (!question.pods.length) return withhold("Type a pod’s requests to see the figures.");
  if (!state.places?.length && !question.machines.length) return withhold("Pick a cloud, or add a machine of your own.");

  const arrivals = loader.arrivals(state.places ?? [], question);
  const { markets, loading } = arrivals;
  const isOverdue = isGraceOver || loading.every((name) => answer?.loading.includes(name));
  if (loading.length && !(isOverdue && markets.length)) {
    withhold(`Loading ${listed(loading)}…`);
    if (!isGraceOver) graceTimer = setTimeout(() => calculate({ isGraceOver: true }), GRACE_MILLISECONDS);
  } else {
    const footings = markets.flatMap((market) => market.footing ?? []);
    drawNotices([...linkNotices, ...warnings(index, footings)]);
    drawSpotMeaning(footings, question.zones);
    answer = { ...arrivals, question, all: rank(markets, question, index), isSample: index.is_sample, version: index.version };
    draw();
  }
  results.setAttribute("aria-busy", loading.length > 0);
  if (!loading.length) settle();
}

/** Figures for an earlier question must not pass for an answer to this one. */
function withhold(text, button) {
  answer = null;
  drawNotices([...linkNotices, ...warnings(loader.release.index, [])]);
  drawMessage(text, button);
  for (const card of findAll("#results > :not(#chosen)")) card.hidden = true;
  results.setAttribute("aria-busy", "false");
}

function draw() {
  if (!answer) return;
  const view = viewOf(answer, state);
  for (const card of cards) card.style.minHeight = "";
  if (view.chosen) drawChosen(view, view.chosen, actions);
  else drawNothing(view, actions);
  drawCommands(view);
  table.draw(view);
  drawUnranked(view, (text) => {
    search(text);
    find("#ranking").scrollIntoView();
  });
  plot.draw(view);
}

find("#search").addEventListener("input", typeSearch);
// The fragment holds the state, so moving within the page cannot use links.
for (const button of findAll("[data-goto]")) {
  button.addEventListener("click", () => {
    const target = find(`#${button.dataset.goto}`);
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  });
}
ignoreStrayClicks();
onEachLink(followLink);
