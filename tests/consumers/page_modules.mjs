// Calls the page's modules outside a browser. page_modules.py writes one request a line, and reads the result.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { mock } from "node:test";

import * as custom from "../../catalog/web/static/browse/custom.js";
import { freshnessIn } from "../../catalog/web/static/calculator/ages.js";
import { fitCommands, planCommand } from "../../catalog/web/static/calculator/command.js";
import { Planner, report } from "../../catalog/web/static/calculator/fit.js";
import { apportioned, percent } from "../../catalog/web/static/calculator/format.js";
import { MarketLoader } from "../../catalog/web/static/calculator/markets.js";
import * as quantity from "../../catalog/web/static/calculator/quantity.js";
import { understand } from "../../catalog/web/static/calculator/question.js";
import { rank } from "../../catalog/web/static/calculator/ranking.js";
import { Release, rowsOf } from "../../catalog/web/static/calculator/release.js";
import { nodeTerms } from "../../catalog/web/static/calculator/reservations.js";
import { searched } from "../../catalog/web/static/calculator/search.js";
import { parse } from "../../catalog/web/static/calculator/state.js";
import * as typed from "../../catalog/web/static/calculator/typed.js";
import { standing, viewOf, whyNotFirst } from "../../catalog/web/static/calculator/view.js";

/** From a link to its rows, as the page goes. `folder` stands for the web server's root. */
async function rowsFor(folder, link) {
  globalThis.fetch = async (path) => new Response(await readFile(join(folder, path)));
  const state = parse(link);
  const { question, remarks } = understand(state);
  if (remarks.some(({ isError }) => isError)) throw new Error(JSON.stringify(remarks));
  const release = await Release.open();
  const { markets, failed } = await new Promise((done) => {
    const look = () => {
      const arrivals = loader.arrivals(state.places, question);
      if (!arrivals.loading.length) done(arrivals);
    };
    const loader = new MarketLoader(release, look);
    look();
  });
  if (failed.length) throw failed[0].error;
  const rows = rank(markets, question, release.index);
  const view = viewOf({ markets, failed, loading: [], question, all: rows }, state);
  return { question, rows, view, version: release.index.version };
}

const outcomeOf = (name) => new Release("", {}).file(name).then(() => "whole", (error) => error.message);

function attempt(read, text) {
  try {
    return { value: read(text) };
  } catch (error) {
    if (!(error instanceof quantity.Refusal)) throw error;
    return { refusal: error.message };
  }
}

const CALLS = {
  nodes: (cases, rules) =>
    cases.map(({ profile, machine }) =>
      nodeTerms(rules.profiles.find((each) => each.profile === profile), machine, rules.memory_models),
    ),

  plans: (cases) =>
    cases.map(({ pod, pods = [pod], node, usd_per_hour }) => {
      const room = ["cpu_millicores", "memory_bytes", "pods", "gpus"].map((name) => node[`available_${name}`]);
      const planner = new Planner(
        pods.map((each) => ({
          cpu: each.cpu_millicores,
          memory: each.memory_bytes,
          gpus: each.gpus,
          count: each.count,
          cpuLimit: each.cpu_limit_millicores,
          memoryLimit: each.memory_limit_bytes,
        })),
      );
      return report(planner.plan(room), room, node, usd_per_hour);
    }),

  quantities: (text) => [quantity.millicores, quantity.bytes].map((read) => attempt(read, text).value ?? null),

  typed: (kind, text) => attempt(kind === "count" ? typed.integer(0, 150_000) : typed[kind], typed.tidied(text)),

  search: (types, searches) => searches.map((text) => searched(types, text, (type) => type).map((type) => type.instance_type)),

  async answer(folder, link) {
    const { rows } = await rowsFor(folder, link);
    const ranked = rows.filter((row) => row.rank).map(({ node, price, figures }) => ({
      cloud: node.cloud,
      instance_type: node.instance_type,
      usd_per_hour: price.usdPerHour,
      pricing: price.pricing,
      ...figures,
    }));
    const leftOut = rows.filter((row) => !row.rank).map(({ node, leftOut }) => [node.instance_type, leftOut]);
    return { ranked, left_out: Object.fromEntries(leftOut) };
  },

  async commands(folder, link) {
    const { question, rows, view, version } = await rowsFor(folder, link);
    return { fit: fitCommands(question, rows, version, view.state.sort), plan: planCommand(question, view.chosen ?? rows[0], version) };
  },

  async headline(folder, link) {
    const { view } = await rowsFor(folder, link);
    const { node, rank, system } = view.chosen;
    return { ...standing(view, view.chosen), instance_type: node.instance_type, rank, system, why_not_first: whyNotFirst(view) };
  },

  async custom(folder, names) {
    globalThis.fetch = async (path) => new Response(await readFile(join(folder, path)));
    const release = await Release.open();
    const gcp = release.index.clouds.find(({ cloud }) => cloud === "gcp");
    const [file, rules, hardware] = await Promise.all([gcp.custom_path, "profiles.json", gcp.hardware_path].map((path) => release.file(path)));
    const described = (name) => {
      const shape = custom.shapeNamed(name);
      const rates = Object.fromEntries(custom.ratesOf(file, shape));
      const model = custom.modelOf(rowsOf(hardware), shape);
      const nodes = gcp.profiles.map(({ profile }) => [profile, custom.nodeOf(file, rules, custom.typeOf(model, shape), profile)]);
      return { model: model.instance_type, rates, nodes: Object.fromEntries(nodes) };
    };
    return Object.fromEntries(names.map((name) => [name, attempt(described, name)]).map(([name, found]) => [name, found.value ?? found]));
  },

  apportioned,
  percent,
  remarks: (link) => understand(parse(link)).remarks.map(({ text }) => text),

  read(name, content) {
    globalThis.fetch = async () => Response.json(content);
    return outcomeOf(name);
  },

  /** On a simulated clock. Each file is "{}" after so many pauses, with a space after each. */
  async downloads(files) {
    mock.timers.enable({ apis: ["setTimeout"] });
    const pause = (seconds, signal) =>
      new Promise((done, fail) => {
        setTimeout(done, 1000 * seconds);
        signal.onabort = () => fail(signal.reason);
      });
    globalThis.fetch = async (path, { signal }) => {
      async function* parts() {
        for (const seconds of files[/\d+/.exec(path)[0]]) yield pause(seconds, signal).then(() => Buffer.from(" "));
        yield Buffer.from("{}");
      }
      return new Response(ReadableStream.from(parts()));
    };
    const outcomes = Promise.all(files.map((_, at) => outcomeOf(`${at}.json`)));
    for (let second = 0; second < 200; second++) {
      await new Promise(setImmediate);
      mock.timers.tick(1000);
    }
    mock.timers.reset();
    return outcomes;
  },

  async freshness(index, ages, now, kind, type) {
    globalThis.fetch = async () => Response.json(ages);
    mock.timers.enable({ apis: ["Date"], now: Date.parse(now) });
    const judge = await freshnessIn(new Release("", index), "aws").finally(() => mock.timers.reset());
    return judge("here", kind, type);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ result: await CALLS[name](...values) }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.stack }));
  }
}
