// The match in words. Every sentence is the server's.

import { button, h } from "./dom.js";
import { mark } from "./seats.js";

const RECENT = 40;

export const sentences = (entry) =>
  entry.events
    .filter((event) => event.type !== "match.turn_started")
    .map((event) => event.text)
    .join(" ");

/** Newest first. Without `showAll`, all of it. */
export function logPanel(entries, showAll) {
  const shown = showAll ? entries.slice(-RECENT) : entries;
  return h(
    "section.card.log",
    h("h2", "Log"),
    h(
      "div.scrolls",
      { tabindex: 0, role: "group", "aria-label": "Log, newest first" },
      h(
        "ol",
        [...shown]
          .reverse()
          .map((entry) =>
            h(
              "li",
              entry.seat === null ? h("span") : mark(entry.seat),
              h("span", sentences(entry)),
            ),
          ),
      ),
      shown.length < entries.length && button("Show it all", showAll, "quiet"),
    ),
  );
}

/** The latest run of moves by one seat. The deal is too long to tell here. */
export function latestMoves(entries) {
  const opening = (entry) => entry.events.find(({ type }) => type === "match.started");
  const before = entries.findLastIndex(
    (entry) => opening(entry) || entry.seat !== entries.at(-1).seat,
  );
  return (
    entries
      .slice(before + 1)
      .slice(-3)
      .map(sentences)
      .join(" ") || opening(entries.at(-1))?.text
  );
}
