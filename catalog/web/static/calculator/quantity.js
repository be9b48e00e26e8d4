// Kubernetes quantities, exactly, and rounded up as the scheduler does.

const NUMBER = String.raw`\+?(?=\.?\d)(\d*)\.?(\d*)`;
const QUANTITY = new RegExp(String.raw`^${NUMBER}(?:([KMGTPE])i|[eE]([+-]?\d{1,3})|([numkMGTPE]?))$`);
const POWERS = { n: -9, u: -6, m: -3, "": 0, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };
const LONGEST = 64;

/** What someone typed cannot be used. The message says what to write instead. */
export class Refusal extends Error {}

function amount(text, powerOfUnit, most) {
  const found = text.length <= LONGEST && QUANTITY.exec(text);
  if (!found) throw new Refusal("Write a number with at most one unit.");
  const [, integer, fraction, binary, exponent, decimal] = found;
  const power = Number(exponent ?? POWERS[decimal ?? ""]) + powerOfUnit - fraction.length;
  const digits = BigInt(integer + fraction) * 1024n ** BigInt(binary ? "KMGTPE".indexOf(binary) + 1 : 0);
  const scale = 10n ** BigInt(Math.abs(power));
  const rounded = Number(power < 0 ? (digits + scale - 1n) / scale : digits * scale);
  if (rounded > most) throw new Refusal("That is larger than any machine.");
  return rounded;
}

/** @param {string} text in Kubernetes' own spelling */
export const millicores = (text) => amount(text, 3, 1e9);
/** @param {string} text in Kubernetes' own spelling */
export const bytes = (text) => amount(text, 0, 2 ** 50);
