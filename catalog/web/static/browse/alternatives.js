// The type view's list of what to run instead, as the release's macro `alternatives` gave it.

import { freshnessIn, oldest, staleCaution } from "../calculator/ages.js";
import { quoted } from "../calculator/command.js";
import { html } from "../calculator/dom.js";
import { cloudName, dollars, inCents, percent } from "../calculator/format.js";
import { pricingName } from "../calculator/prices.js";
import { rowsOf } from "../calculator/release.js";
import { tag } from "./facts.js";
import { typeLink } from "./link.js";
import { fine, row, table } from "./tables.js";

const CHANGES = {
  type: "Another type",
  architecture: "Another architecture",
  region: "Another region",
  cloud: "Another cloud",
  "1yr": "Commit for 1 year",
  "3yr": "Commit for 3 years",
};
const INFERRED = ["score inferred", "A CPU score that this rests on is inferred, not measured."];
const LOST_DISCOUNT = ["less a discount", "The saving leaves out what the change gives up of Google’s discount for sustained use."];

/** @type {(subject: import("./subject.js").Subject, chosen: import("./type.js").Chosen) => Promise<unknown[]>} */
export async function alternatives({ release, named, cloud, type, model, freshnessOf }, { region, os }) {
  const name = type.instance_type;
  const command = html("code", {}, `catalog alternatives ${quoted(name)} --region ${quoted(region)}${os === "linux" ? "" : ` --os ${os}`}`);
  if (!cloud.alternatives_path || model) return [fine("This release does not list them for this type. Run ", command, ".")];

  const listed = (await release.file(cloud.alternatives_path, rowsOf)).filter((each) => each.instance_type === name);
  const judged = await Promise.all(
    listed.map(async (each) => {
      const plan = (each.to_pricing_plan ?? "on_demand").split(":")[0].replace("-", "_");
      const after = (await freshnessIn(release, each.to_cloud))(each.to_region, `linux/${plan}`, each.to_instance_type);
      return { ...each, plan, freshness: oldest([freshnessOf(each.region, "linux/on_demand", name), after]) };
    }),
  );
  const current = judged.filter(({ freshness }) => !freshness.isExpired);
  const line = (each) => {
    const { change, to_cloud: cloud, to_instance_type: type, to_region: region } = each;
    const link = html("a", { href: typeLink({ cloud, type, region, prices: change.endsWith("yr") ? change : "", release: named }) }, type);
    const where = change.endsWith("yr") ? pricingName(each.plan) : `${cloudName(cloud)} ${region}`;
    const lost = each.lost_discount_usd_per_month ?? 0;
    const cautions = [each.is_score_inferred && INFERRED, lost > 0 && LOST_DISCOUNT, staleCaution(each.freshness)].filter(Boolean);
    const kind = html("p", { class: "fine" }, CHANGES[change] ?? change);
    const heading = [kind, link, " ", html("span", { class: "fine aside" }, where), ...cautions.map(tag)];
    const saving = (inCents(each.usd_per_month) - inCents(each.to_usd_per_month) - inCents(lost)) / 100;
    const cells = [dollars(each.to_usd_per_month), `${dollars(saving)}, ${percent(saving / each.usd_per_month)}`];
    return row({ "data-change": change }, heading, cells);
  };

  const [first] = listed;
  const basis = first && `They are for Linux in ${first.region}, where it costs ${dollars(first.usd_per_month)} a month on demand. `;
  return [
    current.length > 0 && table("Alternatives", ["Instead", "A month", "Saves"], current.map(line)),
    fine(
      current.length > 0 && `Each is the cheapest with at least its memory, CPU work, local disk and accelerators. ${basis}`,
      current.length < listed.length && "Those whose prices have expired are left out. ",
      !listed.length && "None is cheaper in the one region for which this release lists them. ",
      type.cpu_score == null && "It has no CPU score, so no other type is proposed. ",
      ...(first?.region === region && os === "linux" ? [] : [`For ${os === "linux" ? "" : "Windows in "}${region}, run `, command, "."]),
    ),
  ];
}
