// The card with the commands for the question on the page: `fit` for its rows, and `plan` for buying.

import { fitCommands, planCommand, quoted } from "./command.js";
import { find, findAll } from "./dom.js";

const card = find("#commands");
/** @type {import("./view.js").View} */
let view;

for (const section of findAll("details", card)) {
  const [command, outcome] = [find("pre", section), find('[role="status"]', section)];
  section.addEventListener("toggle", fill);
  find("button", section).addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command.textContent);
      outcome.textContent = "Copied.";
    } catch {
      getSelection()?.selectAllChildren(command); // A page served without HTTPS has no clipboard.
      outcome.textContent = "The command is selected. Copy it with your keyboard.";
    }
  });
}

function fill() {
  const { question, all, chosen, version, state } = view;
  const row = chosen?.figures ? chosen : all[0];
  const commands = { fit: () => fitCommands(question, all, version, state.sort), plan: () => planCommand(question, row, version) };
  for (const section of findAll("details", card)) {
    find("pre", section).textContent = section.open && row ? commands[section.dataset.command]() : "";
    find('[role="status"]', section).textContent = "";
  }
  find("#pull").textContent = `catalog pull ${quoted(new URL(".", location.href).href)} --release ${version}`;
}

/** @param {import("./view.js").View} drawn */
export function drawCommands(drawn) {
  view = drawn;
  card.hidden = !view.all.length;
  fill();
}
