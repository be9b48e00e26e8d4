// For several kinds of pod: that the answer is one pool, and the command that tries several.

import { planCommand } from "./command.js";
import { find } from "./dom.js";

const card = find("#pools");
const command = find("pre", card);
const outcome = find('[role="status"]', card);

find("button", card).addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(command.textContent);
    outcome.textContent = "Copied.";
  } catch {
    getSelection()?.selectAllChildren(command); // A page served without HTTPS has no clipboard.
    outcome.textContent = "The command is selected. Copy it with your keyboard.";
  }
});

/** @param {import("./view.js").View} view */
export function drawPools({ question, chosen, all, state }) {
  card.hidden = question.pods.length < 2 || !all.length;
  if (card.hidden) return;
  const row = [chosen, ...all].find((each) => each && each.node.cloud !== "own");
  find("details", card).hidden = !row;
  command.textContent = row ? planCommand(question, row, state.release) : "";
  outcome.textContent = "";
}
