// What each kind of JSON file must hold for the page to use it. The release's json/schema/ has the whole of each.
// A shape is a test, an array of one shape for its items, or an object of its fields' shapes.

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

function conforms(value, shape) {
  if (typeof shape === "function") return shape(value);
  if (Array.isArray(shape)) return Array.isArray(value) && value.every((item) => conforms(item, shape[0]));
  return isObject(value) && Object.entries(shape).every(([name, field]) => conforms(value[name], field));
}

const text = (value) => typeof value === "string";
const number = (value) => typeof value === "number";
const time = (value) => text(value) && !Number.isNaN(Date.parse(value));
const maybe = (shape) => (value) => value == null || conforms(value, shape);
const figures = [maybe(number)];
/** An array for each column, all of one length. */
const columns = (shapes) => (value) =>
  conforms(value, shapes) && new Set(Object.values(value).map((column) => column?.length)).size === 1;

const TYPES = { instance_type: [text], vcpus: [number], memory_mib: [number] };
const SHAPES = {
  latest: { version: text },
  index: {
    version: text,
    created: time,
    clouds: [
      {
        cloud: text,
        default_profile: text,
        default_region: text,
        profiles: [{ profile: text, path: text }],
        regions: [{ region: text, path: text, scraped_at: time }],
      },
    ],
    profiles: [{ profile: text }],
    platform_daemonsets: [{ platform: text, cpu_millicores: number, memory_mib: number }],
    stale_sources: [{ cloud: text }],
    tables: [text],
    pricings: maybe([{ cloud: text, plan: text }]),
    profiles_with_fees: maybe([text]),
  },
  profiles: { profiles: [{ profile: text }], memory_models: [{ capacity_source: text }] },
  plans: { plans: [{ plan: text }], rates: [{ path: text }], fees: [{ path: text }] },
  ages: { regions: [{ region: text, periods: [{ kinds: [text], instance_types: maybe([text]), stated_at: time }] }] },
  summary: { cloud: text, columns: columns(TYPES), regions: [{ region: text }] },
  hardware: { cloud: text, columns: columns(TYPES), regions: [{ region: text }], type_paths: maybe([text]) },
  custom: { shapes: [{ family: text }], offered: [{ vcpus: number }], memory_groups: [{}], parts: [{ effective_usd_per_hour: number }] },
  alternatives: { columns: columns({ instance_type: [text], change: [text], to_cloud: [text], to_usd_per_month: [number] }) },
  nodes: {
    cloud: text,
    columns: columns({ ...TYPES, allocatable_cpu_millicores: [number], allocatable_memory_low_kib: [number], max_pods: [number] }),
  },
  prices: {
    columns: columns({ instance_type: [text], on_demand_usd_per_hour: figures, spot_usd_per_hour: figures }),
    zones: maybe([{ zone: text, not_offered: [text] }]),
  },
  rates: { instance_types: [text], pricings: [{ plan: text, effective_usd_per_hour: figures }] },
  fees: { node_fees: columns({ instance_type: [text], usd_per_hour: figures }) },
  history: { origin: time, types: [{ series: [{ starts: [number], days: figures, usd_per_hour: [number] }] }] },
  types: {
    profiles: [text],
    types: [{ instance_type: text, prices: maybe(columns({ region: [text], on_demand_usd_per_hour: figures })), history: [{}], unpriced: [{}], unsupported: [{}] }],
  },
};

/**
 * Whether the file is of the kind that its path says: "aws/prices/us-east-1.json" holds prices.
 * @param {string} path within json/, or else the file's name
 * @param {unknown} file
 */
export function isUsable(path, file) {
  const [first, second] = path.replace(/\.json$/, "").split("/");
  return conforms(file, SHAPES[first] ?? SHAPES[second] ?? {});
}
