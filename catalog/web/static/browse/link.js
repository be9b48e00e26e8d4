// The state of a view lives in the URL's fragment, which no server sees.
// Links are kept and shared: a key may be added, and none may change its meaning.

import { pricingsIn } from "../calculator/prices.js";

/** Reads a fragment, and keeps a sentence on each part of it that could not be followed. */
export class Link {
  #entries;
  #unread;
  /** @type {Set<string>} */
  #remarks = new Set();

  /** @param {string} fragment */
  constructor(fragment) {
    this.#entries = new URLSearchParams(fragment.replace(/^#/, ""));
    this.#unread = new Set(this.#entries.keys());
  }

  /** @param {string} key */
  all(key) {
    this.#unread.delete(key);
    return this.#entries.getAll(key);
  }

  /**
   * Empty if the link lacks the key.
   * @param {string} key
   */
  one(key) {
    const [first = "", ...others] = this.all(key);
    if (others.length) this.remark(`The link has “${key}” twice. The first is used.`);
    return first;
  }

  /**
   * The choice that `asked` spells, in any letter case, or else the fallback.
   * @param {string} noun what is chosen, such as "region"
   * @param {string} asked
   * @param {string[]} choices
   * @param {string} [fallback]
   */
  choice(noun, asked, choices, fallback = "") {
    const found = choices.find((each) => each.toLowerCase() === asked.trim().toLowerCase());
    if (asked && !found) {
      const outcome = fallback ? `This is ${fallback} instead.` : "It is ignored.";
      this.remark(`The link asks for the ${noun} “${asked}”, which is not available here. ${outcome}`);
    }
    return found ?? fallback;
  }

  /**
   * The first of the values that have one identity, in any letter case.
   * @param {string} key
   * @param {string[]} values
   * @param {(value: string) => string} [identityOf]
   */
  distinct(key, values, identityOf = (value) => value) {
    const identities = values.map((value) => identityOf(value).toLowerCase());
    return values.filter((value, at) => {
      const isFirst = identities.indexOf(identities[at]) === at;
      if (value && !isFirst) this.remark(`The link’s “${key}” has “${identityOf(value)}” twice. The first is used.`);
      return isFirst;
    });
  }

  /** @param {string} sentence */
  remark(sentence) {
    this.#remarks.add(sentence);
  }

  /** To be asked once every known key has been read. */
  remarks() {
    const unknown = [...this.#unread].map(
      (key) => `The link has “${key}”, which this page does not know. It is ignored.`,
    );
    return [...this.#remarks, ...unknown];
  }
}

/**
 * Entries whose value is null are left out.
 * @param {(string | null)[][]} entries each a key and a value
 */
export function fragmentOf(entries) {
  const given = new URLSearchParams();
  for (const [key, value] of entries) if (key && value != null) given.append(key, value);
  return `#${given.toString().replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}

/** @param {Record<string, string>} parts by the type view's keys; one at its default is left out */
export function typeLink(parts) {
  const isDefault = (value) => ["", "on-demand", "linux"].includes(value);
  return `type.html${fragmentOf(Object.entries(parts).map(([key, value]) => [key, isDefault(value) ? null : value]))}`;
}

/**
 * The pricing plan and the operating system that a link asks for.
 * @param {Link} link
 * @param {any} index the release's
 */
export function pricedAs(link, index) {
  const pricings = pricingsIn(index).flatMap(([, some]) => some);
  return {
    prices: link.choice("plan", link.one("prices").replace(/:no_upfront$/, ""), pricings, "on-demand"),
    os: link.choice("system", link.one("os"), ["linux", "windows"], "linux"),
  };
}
