// GCP's custom types, which no table lists: the JavaScript copy of the SQL macros named_shapes and named_rates,
// without attached GPUs.

import { listed, whole } from "../calculator/format.js";
import { Refusal } from "../calculator/quantity.js";
import { nodeTerms } from "../calculator/reservations.js";

/** @typedef {{name: string, family: string, vcpus: number, memory_mib: number, isExtended: boolean}} CustomShape */

// N1's custom types have no series in their name.
const NAME = /^(?:([a-z0-9]+)-)?custom-([1-9]\d{0,3})-([1-9]\d{0,8})(-ext)?$/;
const MEMORY_STEP_MIB = 256;

/** Null for a name that is no custom type's. @type {(text: string) => CustomShape | null} */
export function shapeNamed(text) {
  const [name, family = "n1", vcpus, mib, extended] = NAME.exec(text.trim().toLowerCase()) ?? [];
  return name ? { name, family, vcpus: Number(vcpus), memory_mib: Number(mib), isExtended: Boolean(extended) } : null;
}

const rangeFor = (file, family, vcpus) =>
  file.shapes.find((each) => each.family === family && each.min_vcpus <= vcpus && vcpus <= each.max_vcpus && vcpus % each.vcpu_step === 0);

/**
 * It has extended memory only if it needs that.
 * @type {(file: any, family: string, vcpus: number, mib: number) => CustomShape}
 */
export function shapeOfSize(file, family, vcpus, mib) {
  const isExtended = mib > vcpus * (rangeFor(file, family, vcpus)?.max_mib_per_vcpu ?? Infinity);
  return { name: `${family}-custom-${vcpus}-${mib}${isExtended ? "-ext" : ""}`, family, vcpus, memory_mib: mib, isExtended };
}

/**
 * The MiB that are billed as extended memory. Throws a Refusal for a shape that Google would refuse.
 * @type {(file: any, shape: CustomShape) => number}
 */
export function extendedMib(file, { family, vcpus, memory_mib: mib, isExtended }) {
  const ranges = file.shapes.filter((each) => each.family === family);
  if (!ranges.length) throw new Refusal(`The catalogue has custom types of ${listed(new Set(file.shapes.map((each) => each.family)))}.`);
  const allowed = rangeFor(file, family, vcpus);
  if (!allowed) {
    const said = ({ min_vcpus: least, max_vcpus: most, vcpu_step: step }) => (least === most ? least : `${least} to ${most} in steps of ${step}`);
    throw new Refusal(`The vCPUs of a custom ${family} are ${ranges.map(said).join(", or ")}.`);
  }
  if (mib % MEMORY_STEP_MIB) throw new Refusal(`Its memory must be a multiple of ${MEMORY_STEP_MIB} MiB.`);
  const least = Math.ceil((vcpus * allowed.min_mib_per_vcpu) / MEMORY_STEP_MIB) * MEMORY_STEP_MIB;
  if (mib < least) throw new Refusal(`It needs at least ${whole(least)} MiB.`);
  const [usual, extended] = [vcpus * allowed.max_mib_per_vcpu, allowed.max_extended_mib];
  if (isExtended && extended == null) throw new Refusal(`It can have at most ${whole(usual)} MiB, as ${family} has no extended memory.`);
  if (mib > usual && !isExtended) throw new Refusal(`It can have at most ${whole(usual)} MiB${extended ? ", or more if it ends in -ext" : ""}.`);
  if (mib > (extended ?? Infinity)) throw new Refusal(`It can have at most ${whole(extended)} MiB.`);
  return Math.max(0, mib - usual);
}

/**
 * The listed type whose other facts hold: the largest of the series that has no more vCPUs.
 * @type {(types: any[], shape: CustomShape) => any}
 */
export function modelOf(types, { family, vcpus }) {
  const series = types.filter((each) => each.family === family && !each.is_burstable && !each.is_deprecated);
  const [model] = series.sort(
    (a, b) =>
      Number(a.vcpus > vcpus) - Number(b.vcpus > vcpus) || Math.abs(a.vcpus - vcpus) - Math.abs(b.vcpus - vcpus) || a.memory_mib - b.memory_mib,
  );
  if (!model) throw new Refusal(`This release lists no ${family} type.`);
  return model;
}

/** Its row of instance_types. @type {(model: any, shape: CustomShape) => any} */
export const typeOf = (model, { name, vcpus, memory_mib }) => ({
  ...model,
  instance_type: name,
  vcpus,
  memory_mib,
  cores: model.cores && Math.ceil((vcpus * model.cores) / model.vcpus),
});

/**
 * Its Linux rates, by region. A region offers it if the series has a type with as many vCPUs there.
 * A rate is the sum of all its parts under one plan, or there is none.
 * @type {(file: any, shape: CustomShape) => Map<string, {plan: string, term_years: number | null, usd: number}[]>}
 */
export function ratesOf(file, shape) {
  const { family, vcpus, memory_mib: mib } = shape;
  const extended = extendedMib(file, shape);
  const amounts = Object.entries({ vcpu: vcpus, gib: (mib - extended) / 1024, "extended-gib": extended / 1024 });
  const needed = new Map(amounts.filter(([, amount]) => amount).map(([part, amount]) => [`${family}-custom-${part}`, amount]));
  const parts = file.parts.filter(({ part }) => needed.has(part));
  const ratesIn = (region) => {
    const here = parts.filter((each) => each.region === region);
    return here.filter(({ part }) => part.endsWith("vcpu")).flatMap(({ plan, term_years }) => {
      const priced = here.filter((each) => each.plan === plan && each.term_years === term_years);
      const usd = priced.reduce((sum, each) => sum + Number(needed.get(each.part)) * each.effective_usd_per_hour, 0);
      return priced.length === needed.size ? { plan, term_years, usd: Number(usd.toFixed(9)) } : [];
    });
  };
  const offered = file.offered.filter((each) => each.family === family && each.vcpus >= vcpus);
  return new Map(offered.map(({ region }) => [region, ratesIn(region)]));
}

const isGlob = (pattern, name) => new RegExp(`^${pattern.replace(/[.+]/g, "\\$&").replaceAll("*", ".*").replaceAll("?", ".")}$`).test(name);

/**
 * The columns of `nodes` that differ from those of its model.
 * @type {(file: any, rules: any, type: any, profileName: string) => Record<string, any>}
 */
export function nodeOf(file, rules, type, profileName) {
  const { instance_type, architecture, vcpus, memory_mib } = type;
  const profile = rules.profiles.find((each) => each.profile === profileName);
  const group = file.memory_groups.find((each) => each.profile === profileName && each.architecture === architecture);
  const refusal = profile.refusals?.find(
    (each) =>
      each.type_patterns.some((pattern) => isGlob(pattern, instance_type)) &&
      vcpus < (each.below_vcpus ?? Infinity) &&
      memory_mib < (each.below_memory_mib ?? Infinity),
  );
  const machine = { instance_type, architecture, vcpus, memory_mib };
  const terms = nodeTerms(profile, machine, rules.memory_models, group?.capacity_source);
  const spent = terms.allocatable_memory_kib ? !terms.allocatable_cpu_millicores && "CPU" : "memory";
  return { ...machine, ...terms, unsupported_reason: refusal?.reason ?? (spent ? `The reservations leave no ${spent} for pods.` : null) };
}
