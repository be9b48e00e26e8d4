// Values as people type and paste them. Where the meaning is plain it is taken. Otherwise a
// Refusal names the cause, and any value that it suggests is one that the same field accepts.

import { whole } from "./format.js";
import { Refusal, bytes, millicores } from "./quantity.js";

const MIB = 2 ** 20;
const NUMBER_AND_UNIT = /^\+?([\d.,]*\d[\d.,]*(?:e[+-]?\d+)?) ?([a-z]*)$/i;

/**
 * Without the invisible characters and odd spaces that come with pasted text.
 * @param {string} text
 */
export const tidied = (text) => text.replace(/\p{Cf}/gu, "").replace(/\s+/g, " ").trim();

/** The number with a decimal point, and its unit. "0,5" is a half, but "1,500" could be either. */
function split(text, example) {
  if (/^[-−]/.test(text)) throw new Refusal("It cannot be negative.");
  const [, digits = "", unit] = NUMBER_AND_UNIT.exec(text) ?? [];
  if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
    throw new Refusal("That comma could mark thousands or decimals. Leave it out, or use a decimal point.");
  }
  const number = digits.replace(",", ".");
  if (!number || Number.isNaN(Number(number))) throw new Refusal(`Write one number, such as ${example}.`);
  return [number, unit];
}

/** A refusal with those of the spellings that work, or with the example if none does. */
function advice(cause, spellings, parse, example) {
  const working = spellings.filter((spelling) => {
    try {
      return parse(spelling) >= 0;
    } catch {
      return false;
    }
  });
  return new Refusal(`${cause} Write ${working.join(" or ") || `a value such as ${example}`}.`);
}

/**
 * Millicores.
 * @param {string} text
 */
export function cpu(text) {
  const example = "250m or 1.5";
  const [number, unit] = split(text, example);
  if (/^(cores?|v?cpus?)$/i.test(unit)) return millicores(number);
  if (/^[num]?$/.test(unit)) return millicores(number + unit);
  const cause = unit === "M" ? "A capital M means a million cores." : `“${unit}” is not a unit of CPU.`;
  const spellings = /^m/i.test(unit) ? [`${number}m`] : [number];
  throw advice(cause, spellings, millicores, example);
}

/**
 * Bytes.
 * @param {string} text
 */
export function memory(text) {
  const example = "512Mi or 1.5Gi";
  const [number, unit] = split(text, example);
  if (/^[mkMGTP]?$/.test(unit)) return bytes(number + unit);
  const [, letter, binary] = /^([kmgtp])(i?)b?$/i.exec(unit) ?? [];
  if (!letter) throw advice(`“${unit}” is not a unit of memory.`, [], bytes, example);
  const capital = letter.toUpperCase();
  if (binary) return bytes(`${number}${capital}i`);
  const spellings = [`${number}${capital}i`, number + capital.replace("K", "k")];
  throw advice(`“${unit}” could count in 1,024s or in 1,000s.`, spellings, bytes, example);
}

/**
 * A machine's memory, in whole MiB, as a file of own machines gives it. Makers of RAM count in 1,024s,
 * so 128G and 128GB are 128Gi.
 * @param {string} text
 */
export function machineMemory(text) {
  // No memory is 1.024 GiB, whereas 3.750 GiB is whole MiB.
  if (Number(/^[1-9]\d{0,2}\.(\d{3})(?!\d)/.exec(text)?.[1] ?? 0) % 125) {
    throw new Refusal("That point could mark thousands or decimals. Leave it out, or write the size in Mi.");
  }
  const mib = Math.floor(memory(text.replace(/(?<=\d ?)([kmgt])b?$/i, (unit, letter) => (unit === "m" ? unit : `${letter}i`))) / MIB);
  if (mib < 128) throw new Refusal("A machine needs 128Mi or more. Write the unit too, such as 64Gi.");
  return mib;
}

/**
 * A reader of whole numbers, whose thousands may be set apart.
 * @type {(least: number, most: number) => (text: string) => number}
 */
export const integer = (least, most) => (text) => {
  const number = /^(\d+|[1-9]\d{0,2}([, ]\d{3})+)$/.test(text) ? Number(text.replace(/[, ]/g, "")) : NaN;
  if (least <= number && number <= most) return number;
  throw new Refusal(`Write a whole number from ${least} to ${whole(most)}.`);
};

/** @param {string} text */
export function dollars(text) {
  const [number, unit] = split(text.replace(/^\$ ?| ?\$$/, ""), "0.25");
  if (!/^(usd)?$/i.test(unit)) throw new Refusal("Write US dollars, such as 0.25.");
  if (Number(number) >= 0.000001 && Number(number) <= 100_000) return Number(number);
  throw new Refusal("Write a price from 0.000001 to 100000.");
}

/** @param {string} text */
export function score(text) {
  const [number, unit] = split(text, "1.2");
  if (unit) throw new Refusal("Write one number, such as 1.2.");
  return Number(number);
}

/**
 * What to say of a valid amount of CPU that cannot be what was meant.
 * @param {string} text
 */
export function cpuDoubt(text) {
  return /^\d{3,}$/.test(text) && Number(text) >= 100 ? `${text} counts cores. Did you mean ${text}m?` : null;
}

/**
 * What to say of a valid amount of memory that cannot be what was meant.
 * @param {string} text
 */
export function memoryDoubt(text) {
  if (!memory(text) || memory(text) >= MIB) return null;
  const [number, unit] = split(text, "");
  if (unit === "m") return `m means thousandths of a byte. Did you mean ${number}Mi?`;
  return unit ? null : `${number} counts bytes. Did you mean ${number}Mi or ${number}Gi?`;
}
