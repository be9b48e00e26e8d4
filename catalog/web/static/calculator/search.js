// Finds instance types by name, by model, or by a plain word such as "gpu" or "amd".

/**
 * The columns of `instance_types` that a search reads. One that is missing matches nothing.
 * @typedef {object} Searchable
 * @property {string} cloud
 * @property {string} instance_type
 * @property {string | null} [family]
 * @property {string | null} [category]
 * @property {string | null} [architecture]
 * @property {string | null} [cpu_manufacturer]
 * @property {string | null} [cpu_model]
 * @property {number | null} [gpus]
 * @property {string | null} [gpu_model]
 * @property {string | null} [accelerator_kind]
 * @property {string | null} [accelerator_manufacturer]
 * @property {string | null} [accelerator_model]
 * @property {number | null} [accelerators]
 * @property {number | null} [accelerator_memory_gib]
 * @property {number} [memory_mib]
 * @property {string | null} [local_disk_kind]
 * @property {boolean | null} [is_bare_metal]
 * @property {boolean | null} [is_burstable]
 * @property {boolean | null} [is_deprecated]
 */

/** @param {string} maker @returns {(type: Searchable) => boolean} */
const madeBy = (maker) => (type) => type.cpu_manufacturer === maker || type.accelerator_manufacturer === maker;

/**
 * Words that mean a fact, and never a part of a name: "amd" must not find every amd64 type.
 * @type {[string, (type: Searchable) => unknown][]}
 */
const PLAIN_WORDS = [
  ["gpu gpus", (type) => type.gpus || type.gpu_model || type.accelerator_kind === "gpu"],
  ["nvidia", madeBy("nvidia")],
  ["amd", madeBy("amd")],
  ["intel", madeBy("intel")],
  ["graviton", (type) => type.cpu_manufacturer === "aws"],
  ["arm arm64 aarch64", (type) => type.architecture === "arm64"],
  ["amd64 x86 x64 x86_64 x86-64", (type) => type.architecture === "amd64"],
  ["aws amazon ec2", (type) => type.cloud === "aws"],
  ["gcp google", (type) => type.cloud === "gcp"],
  ["azure microsoft", (type) => type.cloud === "azure"],
  ["metal", (type) => type.is_bare_metal || /metal/i.test(type.instance_type)],
  ["burstable", (type) => type.is_burstable],
  ["deprecated", (type) => type.is_deprecated],
];
const MEANINGS = new Map(PLAIN_WORDS.flatMap(([words, test]) => words.split(" ").map((word) => [word, test])));

/** Lower case, with one space for whatever parts a name: "Standard_D4s_v5" is "standard d4s v5". */
const spaced = (/** @type {string} */ text) => text.toLowerCase().replace(/[\s._-]+/g, " ").trim();
const squashed = (/** @type {string} */ text) => spaced(text).replaceAll(" ", "");

/**
 * What the type gets of each accelerator's memory: a share of a card has that share of it.
 * @param {Searchable} type
 */
export const acceleratorGib = ({ accelerators: count, accelerator_memory_gib: whole }) =>
  count && whole != null ? whole * Math.min(1, count) : null;

/** "80gb" means the accelerator's memory, or else the machine's. A card of 22.35 GiB is sold as 24 GB. */
function sizeWords(/** @type {Searchable} */ type) {
  const gib = acceleratorGib(type) ?? Number(type.memory_mib) / 1024;
  const isWhole = Math.abs(gib - Math.round(gib)) < 0.01;
  return [`${Math.round(isWhole || !type.accelerators ? gib : (gib * 2 ** 30) / 1e9)}gb`, `${Math.round(gib)}gib`];
}

/** @type {WeakMap<Searchable, string>} */
const knownTexts = new WeakMap();

/** All that a word may be found in, with a space before each part. @param {Searchable} type */
function textOf(type) {
  let text = knownTexts.get(type);
  if (text === undefined) {
    const names = [type.instance_type, type.family, type.cloud, type.category, type.local_disk_kind];
    const chips = [type.cpu_manufacturer, type.cpu_model, type.gpu_model];
    const accelerator = [type.accelerator_kind, type.accelerator_manufacturer, type.accelerator_model];
    text = ` ${spaced([...names, ...chips, ...accelerator, ...sizeWords(type)].join(" "))}`;
    knownTexts.set(type, text);
  }
  return text;
}

/** What was typed, as words. Pasted text may carry invisible characters. @param {string} search */
const wordsOf = (search) =>
  search.replace(/\p{Cf}/gu, "").toLowerCase().replace(/(?<=\d)\s+(?=gi?b\b)/g, "").split(/[\s,]+/).filter(Boolean);

/**
 * Whether the search spells this type's name, plain words aside: "aws m5 large" or "D4s v5".
 * @param {Searchable} type
 * @param {string} search
 */
export const isNamedBy = (type, search) => namedBy(wordsOf(search))(type);

/** @param {string[]} words @returns {(type: Searchable) => boolean} */
function namedBy(words) {
  const spellings = [words, words.filter((word) => !MEANINGS.has(word))].map((some) => squashed(some.join("")));
  const names = new Set(spellings.flatMap((name) => [name, `standard${name}`]));
  return (type) => names.has(squashed(type.instance_type));
}

/**
 * The same items in their own order, except that an exact name comes first.
 * @template Item
 * @param {Item[]} items
 * @param {string} search
 * @param {(item: Item) => Searchable} typeOf
 */
export function exactFirst(items, search, typeOf) {
  const words = wordsOf(search);
  if (!words.length) return items;
  const isNamed = namedBy(words);
  return [...new Set([...items.filter((item) => isNamed(typeOf(item))), ...items])];
}

/**
 * The items that match every word, in their own order, except that an exact name comes first.
 * A word matches the start of a part of a name, so "c7g" does not find hpc7g. Only if that finds
 * nothing may a word stand anywhere in the name.
 * @template Item
 * @param {Item[]} items
 * @param {string} search
 * @param {(item: Item) => Searchable} typeOf
 * @param {(item: Item) => string[]} [labelsOf] further words that find an item, such as "stale"
 * @returns {Item[]}
 */
export function searched(items, search, typeOf, labelsOf = () => []) {
  const words = wordsOf(search);
  if (!words.length) return items;
  const tests = words.flatMap((word) => MEANINGS.get(word) ?? []);
  const others = words.filter((word) => !MEANINGS.has(word));
  const starts = others.map((word) => ` ${spaced(word)}`);
  const parts = others.map(squashed);

  const meant = items.filter((item) => tests.every((test) => test(typeOf(item))));
  let found = meant.filter((item) =>
    starts.every((start) => textOf(typeOf(item)).includes(start) || ` ${spaced(labelsOf(item).join(" ").replaceAll(",", ""))} `.includes(`${start} `)),
  );
  if (!found.length) {
    found = meant.filter((item) => parts.every((part) => squashed(typeOf(item).instance_type).includes(part)));
  }
  const isNamed = namedBy(words);
  const exact = new Set(meant.filter((item) => isNamed(typeOf(item))));
  return [...exact, ...found.filter((item) => !exact.has(item))];
}
