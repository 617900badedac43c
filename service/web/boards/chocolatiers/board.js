import { button, h, piece } from "../../parts/dom.js";
import { counted, listed } from "../../parts/words.js";

export const columns = {
  tile_points: "Boxes",
  flavor_points: "Flavors",
  first_points: "First",
  wild_points: "Wilds",
  seat_points: "Seat",
};

const CORNERS = ["nw", "ne", "se", "sw"];
const CORNER_NAMES = ["top left", "top right", "bottom right", "bottom left"];

export function draw(table) {
  const { state, you, components, choice, choose, offers, move, art } = table;
  const hand = state.players[you]?.hand ?? [];
  const facts = (flavor) => components.flavors.find((known) => known.flavor === flavor);
  const nameOf = (flavor) => facts(flavor).name;
  const contents = (tile) =>
    `${listed(tile.quadrants.filter(Boolean).map(nameOf))}, ${counted(tile.points, "point")}`;

  // Cards are picked by their place in the row, since several can be alike.
  const { fromTray = [], fromHand = [], rotation = 0 } = choice;
  const given = fromHand.map((index) => hand[index]);
  const swapping = offers("swap", { give: given[0] }).length > 0;
  const tray = swapping ? [...state.tray, given[0]] : state.tray;
  const taken = fromTray.map((index) => tray[index]);
  const slots = offers("place_tile", { rotation });
  const slot = slots[choice.slot ?? 0];

  const card = (flavor, options) =>
    piece(
      `playing-card.bonbon-card.${flavor}`,
      { label: nameOf(flavor), ...options },
      art(flavor),
      h("span", nameOf(flavor)),
    );

  function trayCard(flavor, index) {
    const pick = () => choose({ fromTray: toggled(fromTray, index).slice(-2) });
    const offered = swapping || offers("take", { flavor }).length > 0;
    return card(flavor, {
      onclick: offered && pick,
      picked: fromTray.includes(index),
      is: { lent: index >= state.tray.length },
    });
  }

  function handCard(flavor, index) {
    const paying = choice.stack !== undefined;
    const offered =
      paying ||
      [
        ...offers("swap", { give: flavor }),
        ...offers("trade", { give: flavor }),
        ...offers("discard", { flavor }),
      ].length > 0;
    const pick = () =>
      choose({
        fromHand: toggled(fromHand, index).slice(paying ? 0 : -1),
        fromTray: fromTray.filter((place) => place < state.tray.length),
      });
    return card(flavor, { onclick: offered && pick, picked: fromHand.includes(index) });
  }

  function choosePayment(stack, way) {
    const unused = [...hand];
    const places = offers("box", { stack })[way].pay.map((flavor) => {
      const index = unused.indexOf(flavor);
      unused[index] = null;
      return index;
    });
    choose({ stack, way, fromHand: places, wild: false });
  }

  const cell = (flavor, options = {}) =>
    h("span.cell", { is: { [flavor]: flavor, ...options } }, flavor && art(flavor));

  const face = (tile, cells = tile.quadrants.map((flavor) => cell(flavor))) => [
    cells,
    h("b.points", tile.points),
  ];

  function stack({ top, height }, index) {
    const picked = choice.stack === index;
    const pick = () => (picked ? choose(null) : choosePayment(index, 0));
    return h(
      "div.stack",
      { is: { deep: height > 1 } },
      top
        ? piece(
            "tile",
            {
              label: `Stack ${index}: ${contents(top)}`,
              onclick: offers("box", { stack: index }).length > 0 && pick,
              picked,
            },
            face(top),
          )
        : h("span.slot"),
      h("small", height ? `${height} left` : "empty"),
    );
  }

  function placedTile(player, tile, index) {
    const { row, col } = tile;
    const cells = CORNERS.map((quadrant, corner) => {
      const spot = { row, col, quadrant };
      const offered = player.seat === you && choice.wild && offers("place_wild", spot).length > 0;
      const picked = offered && JSON.stringify(spot) === JSON.stringify(choice.spot);
      const flavor = picked || tile.wilds.includes(quadrant) ? "wild" : tile.quadrants[corner];
      const groups = player.groups.filter(({ quadrants }) =>
        quadrants.includes(4 * index + corner),
      );
      const lit = groups.some((group) => group.flavor === choice.group);
      const drawn = cell(flavor, {
        grouped: groups.some(({ quadrants }) => quadrants.length > 1),
        lit,
        dim: choice.group && !lit,
      });
      const under = tile.quadrants[corner] ? nameOf(tile.quadrants[corner]) : "empty";
      const label = `Row ${row}, column ${col}, ${CORNER_NAMES[corner]}: ${under}`;
      return offered
        ? piece("spot", { label, picked, onclick: () => choose({ spot }) }, drawn)
        : drawn;
    });
    const wilds = tile.wilds.length ? `, ${counted(tile.wilds.length, "wild")}` : "";
    const label = `Row ${row}, column ${col}: ${contents(tile)}${wilds}`;
    return h("span.tile", { role: "group", "aria-label": label, title: label }, face(tile, cells));
  }

  const turn = () => choose({ rotation: (rotation + 1) % 4 });

  function slotTile(offer, index) {
    const where = `row ${offer.row}, column ${offer.col}`;
    if (offer !== slot)
      return piece(
        "slot",
        { label: `Put it at ${where}`, onclick: () => choose({ slot: index }) },
        "+",
      );
    const { quadrants, points } = state.tile_to_place;
    const turned = {
      points,
      quadrants: quadrants.map((_, corner) => quadrants.at(corner - rotation)),
    };
    return piece(
      "tile",
      { label: `Turn the box at ${where}: ${contents(turned)}`, picked: true, onclick: turn },
      face(turned),
    );
  }

  function display(player) {
    const mine = player.seat === you;
    const items = [
      ...player.display.map((tile, index) => [tile, placedTile(player, tile, index)]),
      ...(mine ? slots.map((offer, index) => [offer, slotTile(offer, index)]) : []),
    ];
    const [top, left] = ["row", "col"].map((axis) => Math.min(...items.map(([at]) => at[axis])));
    return h(
      "div.display",
      { "data-attend": mine && (slot || choice.wild) && "display" },
      items.length
        ? items.map(([{ row, col }, node]) =>
            h("div", { vars: { row: row - top + 1, col: col - left + 1 } }, node),
          )
        : h("p.empty", "No boxes yet"),
    );
  }

  function groupChip({ breakdown }, { flavor, name, scoring_card_points: points }) {
    const size = breakdown.largest_groups[flavor];
    const leads = breakdown.flavor_cards.includes(flavor);
    return h(
      `button.group.${flavor}`,
      {
        type: "button",
        is: { leads },
        title: `The largest ${name} group at the table scores ${points}`,
        "aria-label": `${name}: largest group ${size}. ${leads ? "Leads, for" : "The lead is worth"} ${points} points`,
        "aria-pressed": choice.group === flavor,
        onclick: () => choose({ group: choice.group === flavor ? null : flavor }),
      },
      art(flavor),
      h("b", size),
      h("small", leads ? `★ +${points}` : `${points} pts`),
    );
  }

  function place(player) {
    const { seat, breakdown } = player;
    const held =
      player.hand?.map((flavor) => piece("mini", { label: nameOf(flavor) }, art(flavor))) ??
      piece(
        "backs",
        { label: counted(player.hand_size, "card") },
        Array.from({ length: player.hand_size }, () => h("i")),
      );
    const parts = Object.entries(columns).filter(
      ([key]) => breakdown[key] || key === "tile_points",
    );
    return table.place(
      player,
      state.first_card === seat && "★ First",
      display(player),
      h(
        "div.holdings",
        piece(
          "wilds",
          { label: `${counted(player.wilds_left, "wild")} left` },
          Array.from({ length: player.wilds_left }, () => art("wild")),
        ),
        seat !== you && h("span.held", held),
        h("span.sum", parts.map(([key, label]) => `${label} ${breakdown[key]}`).join(" + ")),
      ),
      h(
        "div.groups",
        { role: "group", "aria-label": "Largest groups" },
        h("small", "Largest groups. Pick one to see where it lies."),
        components.flavors.map((flavor) => groupChip(player, flavor)),
      ),
    );
  }

  function step() {
    const cancel = button("Cancel", () => choose(null), "quiet");
    if (slot) {
      return [
        "Choose a place for your box, and turn it as you like.",
        button("Turn ↻", turn),
        button("Place the box", () => table.play(slot), "primary"),
      ];
    }
    if (offers("discard").length) {
      return [
        "You hold too many cards. Pick one to discard.",
        button("Discard", move("discard", { flavor: given[0] }), "primary"),
      ];
    }
    if (choice.stack !== undefined) {
      const ways = offers("box", { stack: choice.stack }).length;
      const pay = move("box", { stack: choice.stack, pay: given });
      return [
        pay ? `Pay ${listed(given.map(nameOf))}?` : "Those cards do not pay for this box.",
        cancel,
        (ways > 1 || !pay) &&
          button("Another way", () => choosePayment(choice.stack, (choice.way + 1) % ways)),
        button("Pay", pay, "primary"),
      ];
    }
    if (choice.wild) {
      return [
        "Pick a corner of your display for the wild.",
        cancel,
        button("Put it down", choice.spot && move("place_wild", choice.spot), "primary"),
      ];
    }
    if (offers("end_turn").length) {
      const [boxes, wilds] = [offers("box").length > 0, offers("place_wild").length > 0];
      return [
        boxes ? "Pick a box to buy, or end your turn." : "You cannot pay for a box yet.",
        wilds && button("Use a wild", () => choose({ wild: true })),
        button("End turn", move("end_turn"), boxes ? "plain" : "primary"),
      ];
    }
    if (given.length || taken.length > 1) {
      const trades = taken.length ? [] : offers("trade", { give: given[0] });
      return [
        given.length
          ? `Pick two from the tray for your ${nameOf(given[0])}.`
          : "To take two, pick a card of yours to put down.",
        cancel,
        trades.map((trade) =>
          button(`Trade with ${table.name(trade.rival)}`, () => table.play(trade)),
        ),
        button("Swap", move("swap", { give: given[0], take: taken }), "primary"),
      ];
    }
    return [
      "Take a card from the tray, or swap one of yours for two.",
      button("Take", move("take", { flavor: taken[0] }), "primary"),
    ];
  }

  const [prompt, ...controls] = step();
  const shelf = (name, title, note, content) =>
    h(
      `section.${name}`,
      { "aria-label": title },
      h("h3", title, h("small", note)),
      h("div", content),
    );
  return {
    prompt,
    controls,
    board: [
      h(
        "div.counter.felt",
        { "data-attend": table.legal.length > 0 && !slot && !choice.wild && "counter" },
        shelf(
          "stacks",
          "Boxes",
          state.first_card === null ? `Round ${state.round}` : "Last round",
          state.stacks.map(stack),
        ),
        shelf(
          "tray",
          "Tray",
          `Deck ${state.deck_size} · Discards ${state.discards.length}`,
          tray.map(trayCard),
        ),
        you !== null &&
          shelf("hand", "Your hand", `Keep up to ${components.hand_limit}`, hand.map(handCard)),
      ),
      h("div.places", table.players.map(place)),
    ],
  };
}

const toggled = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
