import { button, h, piece } from "../../parts/dom.js";
import { counted, listed } from "../../parts/words.js";

export const columns = {
  ingredient_points: "Ingredients",
  tool_points: "Tools",
  finished_bars: "Finished bars",
  different_ingredients: "Kinds",
};

export function draw(table) {
  const { state, you, components, choice, choose, offers, move, art } = table;
  const facts = Object.fromEntries(
    [...components.ingredients, ...components.tools].map((card) => [card.id, card]),
  );
  const hand = state.players[you]?.hand ?? [];
  const picked = facts[hand[choice.card]];
  const pick = (index) => () => choose({ card: choice.card === index ? null : index });

  function ingredientCard(id, index) {
    const { name, family, points } = facts[id];
    const label = `${name}: ${family}, ${counted(points, "point")}`;
    const onclick = offers("craft", { ingredient: id }).length > 0 && pick(index);
    return piece(
      `playing-card.ingredient.${family}`,
      { label, onclick, picked: choice.card === index },
      h("b.value", points),
      art(id),
      h("span", name),
      h("em", family),
    );
  }

  function toolCard(id, index) {
    const { name, text } = facts[id];
    const best = state.tool_previews?.find(({ tool }) => tool === id)?.best_points;
    const onclick =
      index !== undefined && offers("play_tool", { tool: id }).length > 0 && pick(index);
    return piece(
      "playing-card.tool",
      {
        label: `${name}: ${text}`,
        onclick,
        picked: Boolean(onclick) && choice.card === index,
        is: { played: index === undefined },
      },
      art(id),
      h("b", name),
      h("span", text),
      h("em", index === undefined ? "In play" : onclick && `Best craft with it: ${best}`),
    );
  }

  const layer = (id, earned, is) =>
    h(
      `span.layer.${facts[id].family}.${id}`,
      { is },
      art(id),
      h("span", facts[id].name, h("em", `${facts[id].family} ${facts[id].points}`)),
      h("b", `+${earned}`),
    );

  /** A bar, or with no number the place for a new one. */
  function bar(seat, { layers, value, finished }, number) {
    const craft = seat === you && picked && move("craft", { ingredient: picked.id, bar: number });
    const preview =
      craft &&
      state.craft_previews.find((known) => known.ingredient === picked.id && known.bar === number);
    const crafts = table.history("crafted", { seat, bar: number });
    const latest = table.history("crafted", { seat }).at(-1);
    const title = number === null ? "New bar" : `Bar ${number}`;
    const label = `${title}: ${listed(layers.map((id) => facts[id].name)) || "empty"}`;
    const gaps = components.bar_size - layers.length - (craft ? 1 : 0);
    return piece(
      "bar",
      {
        label: craft ? `${label}. Add ${picked.name} for ${preview.points}` : label,
        onclick: craft,
        is: { finished },
        "data-attend": craft && number === null && "mat",
      },
      h(
        "span.layers",
        layers.map((id, depth) =>
          layer(id, crafts[depth].points, { fresh: crafts[depth] === latest }),
        ),
        craft && layer(picked.id, preview.points, { preview: true }),
        Array.from({ length: gaps }, () => h("span.layer.gap")),
      ),
      h(
        "span.label",
        h("b", title),
        number !== null && (finished ? "★ Finished" : `Worth ${value}`),
      ),
    );
  }

  function place(player) {
    const { seat, bars, hand_size: size, tools_held: tools } = player;
    const mine = seat === you;
    return table.place(
      player,
      !mine && `${counted(size - tools, "ingredient")}, ${counted(tools, "tool")}`,
      h(
        "div.mat",
        bars.map((made, number) => bar(seat, made, number)),
        (mine && offers("craft").length > 0) || !bars.length
          ? bar(seat, { layers: [] }, null)
          : null,
      ),
      !mine &&
        player.hand &&
        h("p.note", `Holds ${listed(player.hand.map((id) => facts[id].name))}.`),
    );
  }

  function step() {
    const cancel = button("Cancel", () => choose(null), "quiet");
    if (picked?.family)
      return [`Pick a marked bar for your ${picked.name}. Each shows what it would score.`, cancel];
    if (picked)
      return [
        `Play the ${picked.name}?`,
        cancel,
        button("Play the tool", move("play_tool", { tool: picked.id }), "primary"),
      ];
    return [
      `Pick an ingredient to place${offers("play_tool").length ? ", or play a tool first" : ""}.`,
    ];
  }

  const [prompt, ...controls] = step();
  const cards = (family, card) =>
    hand.map((id, index) => "family" in facts[id] === family && card(id, index));
  const stock = [
    state.final_round ? "Final round" : `Round ${state.round} of ${state.rounds}`,
    `${counted(state.ingredients_left, "ingredient")} left`,
    state.last_ingredient &&
      `Last placed: ${facts[state.last_ingredient].name} (${facts[state.last_ingredient].points})`,
  ];
  return {
    prompt,
    controls,
    board: [
      h(
        "section.pantry.felt",
        {
          "aria-label": "Your hand",
          "data-attend": table.legal.length > 0 && !picked?.family && "hand",
        },
        h(
          "h3",
          you === null ? "The kitchen" : "Your hand",
          h("small", stock.filter(Boolean).join(" · ")),
        ),
        h("div.ingredients", cards(true, ingredientCard)),
        h("div.tools", state.tool_in_play && toolCard(state.tool_in_play), cards(false, toolCard)),
      ),
      h("div.places", table.players.map(place)),
    ],
  };
}
