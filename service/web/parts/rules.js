import { openDialog } from "./acting.js";
import { button, h } from "./dom.js";
import { markdown } from "./markdown.js";

export function rulesButton(game, look) {
  // The dialog has a title of its own.
  const text = game.rules.replace(/^# .*/, "");
  return button("Rules", () => openDialog(game.name, h("div.rules", markdown(text))), look);
}
