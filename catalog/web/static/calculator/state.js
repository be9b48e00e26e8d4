// The page's state is what was typed, as text. It lives in the URL's fragment, which no server sees.
// Links are kept and shared: a key may be added, and none may change its meaning.

/** Each list, with its key in the URL and the fields of a row in their order there. */
export const LISTS = {
  pods: { key: "pod", fields: ["cpu", "memory_request", "count", "cpu_limit", "memory_limit", "gpus"] },
  daemons: { key: "daemonset", fields: ["cpu", "memory_request"] },
  machines: { key: "machine", fields: ["name", "vcpus", "size", "price", "profile", "max_pods", "gpus"] },
};
export const MOST_ROWS = 20;
const FIRST_POD = ["300m", "1Gi", "100"];

const DEFAULTS = {
  prices: "on-demand",
  zones: "",
  survive: "none",
  gpu_maker: "",
  platform: "yes",
  memory: "low",
  arch: "",
  min_nodes: "",
  min_cpu_score: "",
  search: "",
  sort: "",
  release: "",
};

/**
 * @typedef {{cloud: string, region: string, profile: string}} Place
 * @typedef {typeof DEFAULTS & Record<keyof typeof LISTS, Record<string, string>[]> & {
 *   places: Place[] | null, unticked: Place[], include: string[], type: string[]}} State
 * `places` is null until clouds are chosen, and then means all of them at their defaults.
 * `unticked` has the clouds that are left out, where their region or profile is not the default.
 */

/** The keys that a link may repeat, each with the most values that it takes. */
const REPEATED = new Map([
  ...Object.values(LISTS).map(({ key, fields }) => /** @type {const} */ ([key, fields.length])),
  ["cloud", 3],
  ["unticked", 3],
  ["include", Infinity],
]);

function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a link cut in the middle of an escape
  }
}

/** @param {string} fragment */
function entriesOf(fragment) {
  return fragment.replace(/^#/, "").split("&").filter(Boolean).map((entry) => {
    const [key, ...value] = entry.split("=");
    return { key, values: value.join("=").split(",").map(decode) };
  });
}

/**
 * A sentence on each part of a link that `parse` passes over.
 * @param {string} fragment
 */
export function ignoredIn(fragment) {
  const seen = new Set();
  const sentences = entriesOf(fragment).flatMap(({ key, values }) => {
    const most = REPEATED.get(key);
    if (most) return values.length > most ? `The link gives “${key}” more than ${most} values. The rest are ignored.` : [];
    if (key !== "type" && !Object.hasOwn(DEFAULTS, key)) return `The link has “${decode(key)}”, which this page does not know. It is ignored.`;
    if (seen.has(key)) return `The link has “${key}” twice. The first is used.`;
    seen.add(key);
    return key === "type" && values.length > 2 ? "The link gives “type” more than 2 values. The rest are ignored." : [];
  });
  return [...new Set(sentences)];
}

/**
 * @param {string} fragment
 * @returns {State}
 */
export function parse(fragment) {
  const entries = entriesOf(fragment);
  const all = (key) => entries.filter((entry) => entry.key === key).map((entry) => entry.values);
  /** @type {any} */
  const state = {};
  for (const [key, fallback] of Object.entries(DEFAULTS)) state[key] = all(key)[0]?.join(",") ?? fallback;
  for (const [list, { key, fields }] of Object.entries(LISTS)) {
    const rows = list === "pods" && !all(key).length ? [FIRST_POD] : all(key);
    state[list] = rows.map((values) => Object.fromEntries(fields.map((name, at) => [name, values[at] ?? ""])));
  }
  const placesOf = (key) => all(key).map(([cloud, region, profile]) => ({ cloud, region, profile })).filter((place) => place.cloud);
  state.places = all("cloud").length ? placesOf("cloud") : null;
  state.unticked = placesOf("unticked");
  state.include = all("include").flat();
  state.type = all("type")[0]?.slice(0, 2) ?? [];
  return state;
}

/** @param {State} state */
export function serialise(state) {
  const entries = [];
  const add = (key, values) => {
    const encoded = values.map((value) => encodeURIComponent(value.toWellFormed?.() ?? value));
    entries.push(`${key}=${encoded.join(",").replace(/,+$/, "")}`);
  };
  for (const [list, { key, fields }] of Object.entries(LISTS)) {
    for (const row of state[list]) add(key, fields.map((name) => row[name]));
  }
  for (const { cloud, region, profile } of state.places ?? []) add("cloud", [cloud, region, profile]);
  if (state.places?.length === 0) add("cloud", []);
  for (const { cloud, region, profile } of state.unticked) add("unticked", [cloud, region, profile]);
  for (const key of ["include", "type"]) if (state[key].length) add(key, state[key]);
  for (const [key, fallback] of Object.entries(DEFAULTS)) if (state[key] !== fallback) add(key, [state[key]]);
  return `#${entries.join("&")}`;
}
