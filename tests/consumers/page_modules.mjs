// Calls the page's modules outside a browser. page_modules.py writes one request a line, and reads the result.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { planCommand } from "../../catalog/web/static/calculator/command.js";
import { Planner, report } from "../../catalog/web/static/calculator/fit.js";
import { MarketLoader } from "../../catalog/web/static/calculator/markets.js";
import * as quantity from "../../catalog/web/static/calculator/quantity.js";
import { understand } from "../../catalog/web/static/calculator/question.js";
import { rank } from "../../catalog/web/static/calculator/ranking.js";
import { Release } from "../../catalog/web/static/calculator/release.js";
import { nodeTerms } from "../../catalog/web/static/calculator/reservations.js";
import { searched } from "../../catalog/web/static/calculator/search.js";
import { parse } from "../../catalog/web/static/calculator/state.js";
import * as typed from "../../catalog/web/static/calculator/typed.js";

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
  return { question, rows: rank(markets, question, release.index) };
}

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

  async command(folder, link) {
    const { question, rows } = await rowsFor(folder, link);
    return planCommand(question, rows[0]);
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
