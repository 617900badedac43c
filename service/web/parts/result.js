import { h } from "./dom.js";
import { nameplate, seatName } from "./seats.js";
import { listed } from "./words.js";

const REASONS = {
  resigned: "The last rival resigned.",
  timeout: "The last rival ran out of time.",
};

export function verdict(match) {
  if (!match.result) return "The match was called off";
  const winners = match.seats
    .map(({ seat }) => seat)
    .filter((seat) => match.result.ranks[seat] === 1);
  const names = winners.map((seat) => seatName(match, seat));
  if (winners.length > 1) return `${listed(names)} share the win`;
  return winners[0] === match.you ? "You win!" : `${names[0]} wins`;
}

export function resultPanel(game, match, ...controls) {
  const { result } = match;
  const left = match.seats[match.you]?.left;
  return h(
    "section.result",
    { "aria-label": "Result", "data-attend": "result" },
    h("h2", { tabindex: -1, "data-rest": true }, verdict(match)),
    result &&
      h(
        "p",
        left
          ? { resigned: "You resigned.", timeout: "You ran out of time." }[left]
          : REASONS[result.reason],
      ),
    result && standings(game.board.columns, match),
    h("div.row", controls),
  );
}

function standings(columns, match) {
  const { ranks, scores, breakdown } = match.result;
  const seats = match.seats.map(({ seat }) => seat).sort((a, b) => ranks[a] - ranks[b]);
  const telling = Object.entries(columns).filter(([key]) =>
    breakdown.players.some((player) => player[key]),
  );
  const parts = (seat) =>
    telling.map(([key, label]) => {
      const value = breakdown.players[seat][key];
      return h("span", `${label} `, h("b", { true: "yes", false: "no" }[value] ?? value));
    });
  return h(
    "ol.standings",
    seats.map((seat) =>
      h(
        "li",
        { is: { winner: ranks[seat] === 1 } },
        h("span.rank", { title: "Rank" }, ranks[seat]),
        nameplate(match, seat),
        h("span.parts", parts(seat)),
        h("b.score", { title: "Score" }, scores[seat]),
      ),
    ),
  );
}
