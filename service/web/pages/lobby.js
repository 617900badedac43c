import { call, itemsOf, pause } from "../client/api.js";
import { create, isMyTurn, isOver, join } from "../client/matches.js";
import { messages } from "../client/stream.js";
import { act, form, go } from "../parts/acting.js";
import { art, button, h, show } from "../parts/dom.js";
import { rulesButton } from "../parts/rules.js";
import { seatName } from "../parts/seats.js";
import { nameField, signInButton, signUp } from "../parts/signing.js";
import { verdict } from "../parts/result.js";
import { listed, moment } from "../parts/words.js";
import { openSetup } from "./setup.js";

const REFRESH_MS = 10_000;
const PAGE = 8;

export async function lobbyPage(main, me) {
  const games = await Promise.all(
    (await itemsOf("/games")).map(({ id }) => call("GET", `/games/${id}`)),
  );
  const lengths = { past: PAGE, open: PAGE, active: PAGE };
  let lists,
    asked = 0;

  async function firstOf(name, path) {
    const items = await itemsOf(path, lengths[name] + 1);
    function showMore() {
      lengths[name] += PAGE;
      act("more", refresh);
    }
    const more = items.length > lengths[name] && button("Show more", showMore, "quiet");
    return { items: items.slice(0, lengths[name]), more };
  }

  async function refresh() {
    const mine = ++asked;
    const [playing, waiting, past, open, active] = await Promise.all([
      me ? itemsOf("/me/matches?status=active") : [],
      me ? itemsOf("/me/matches?status=open") : [],
      me ? firstOf("past", "/me/matches?status=finished") : { items: [] },
      firstOf("open", "/matches?status=open"),
      firstOf("active", "/matches?status=active"),
    ]);
    if (mine < asked && lists) return;
    lists = { current: [...waiting, ...playing], past, open, active };
    draw();
  }

  /** A newcomer's first click signs them up with the name that they typed. */
  const asPlayer = (task) => () => {
    const welcome = main.querySelector("form.welcome");
    if (!me && !welcome.reportValidity()) return;
    act("start", async () => {
      me ??= await signUp(welcome.elements.name.value);
      draw();
      await task();
    });
  };

  function gameCard(game) {
    const level = game.bot_levels.includes("medium") ? "medium" : game.bot_levels[0];
    const seats = [{ kind: "me" }, ...Array(game.min_players - 1).fill({ kind: "bot", level })];
    const play = async () => go(`/m/${(await create({ game: game.id, seats })).id}`);
    return h(
      "article.game",
      { "aria-label": game.name },
      h("div.cover", art(game.id, "cover")),
      h("h3", game.name),
      h("p", game.summary, h("small", ` ${game.min_players} to ${game.max_players} players.`)),
      h(
        "div.row",
        button("Play a bot", asPlayer(play), "primary"),
        button(
          "Set up a table",
          asPlayer(() => openSetup(game)),
        ),
        rulesButton(game, "quiet"),
      ),
    );
  }

  function matchRow(match) {
    const address = `/m/${match.id}`;
    const rivals = match.seats.filter(({ seat, kind }) => seat !== match.you && kind !== "open");
    const names = listed(rivals.map(({ seat }) => seatName(match, seat)));
    const joinable = match.you === null && match.seats.some(({ kind }) => kind === "open");
    const [status, verb] = standing(match, me);
    return h(
      "li",
      { "data-key": match.id, is: { urgent: needsMe(match, me) } },
      h("div.cover", art(match.game, "cover")),
      h(
        "div.about",
        h("a", { href: address }, games.find(({ id }) => id === match.game)?.name ?? match.game),
        h("span", names && match.you !== null ? `with ${names}` : names),
        h("small", status),
      ),
      joinable
        ? button(
            "Join",
            asPlayer(async () => go(`/m/${(await join(match.id)).id}`)),
          )
        : h(
            "a.button",
            {
              href: isOver(match) ? `${address}/replay` : address,
              is: { primary: needsMe(match, me) },
            },
            verb,
          ),
    );
  }

  const shelf = (title, { items, more }, empty) =>
    (items.length > 0 || Boolean(empty)) &&
    h(
      "section.shelf",
      { "aria-label": title },
      h("h2", title),
      items.length ? h("ul", items.map(matchRow)) : h("p.empty", empty),
      more,
    );

  function draw() {
    const urgent = lists.current.filter((match) => needsMe(match, me));
    const own = new Set(lists.current.map(({ id }) => id));
    const others = (list) => ({ ...list, items: list.items.filter(({ id }) => !own.has(id)) });
    document.title = urgent.length ? `● Your turn (${urgent.length}) · Conche` : "Conche";
    show(
      main,
      h(
        "div.lobby",
        h(
          "section.hero",
          h(
            "div",
            h("h1", me ? ["Welcome, ", h("bdi", me.name)] : "Pull up a chair"),
            h(
              "p",
              "Board games made of chocolate. Play a bot now, or set a table for your friends.",
            ),
          ),
          !me &&
            form(
              "welcome",
              ({ name }) => signUp(name).then(() => go()),
              nameField(),
              h("button.button", "Save"),
              signInButton(),
            ),
        ),
        shelf("Your turn", { items: urgent }),
        h("section.games", { "aria-label": "Games" }, games.map(gameCard)),
        h(
          "div.shelves",
          shelf("Your tables", { items: lists.current.filter((match) => !urgent.includes(match)) }),
          shelf(
            "Open tables",
            others(lists.open),
            "Nobody is waiting for a player. Set up a public table, and it shows here.",
          ),
          shelf(
            "Being played",
            others(lists.active),
            "There is no public match to watch just now.",
          ),
          shelf("Your past matches", lists.past),
        ),
      ),
    );
  }

  await refresh();
  await Promise.all([me && onNews(refresh), regularly(refresh)]);
}

async function onNews(refresh) {
  // Notifications come in bursts: one for each waiting match, on connecting.
  let timer;
  for await (const _ of messages(() => "/me/stream")) {
    clearTimeout(timer);
    timer = setTimeout(refresh, 200);
  }
}

// Other people's tables send no notifications.
async function regularly(refresh) {
  for (;;) {
    await pause(REFRESH_MS);
    if (!document.hidden) await refresh();
  }
}

const isInvited = (match, me) =>
  match.status === "open" &&
  match.seats.some(({ kind, player }) => kind === "invite" && player.id === me?.id);

const needsMe = (match, me) => isMyTurn(match) || isInvited(match, me);

function standing(match, me) {
  if (isOver(match)) return [`${verdict(match)} · ${moment(match.updated_at)}`, "Replay"];
  if (isInvited(match, me)) return ["You are invited", "Answer"];
  if (isMyTurn(match)) return ["It is your turn", "Play"];
  const seated = match.seats.filter(({ kind }) => ["player", "bot"].includes(kind)).length;
  if (match.status === "open") return [`${seated} of ${match.seats.length} seats taken`, "Open"];
  return [
    `Waiting for ${listed(match.to_act.map((seat) => seatName(match, seat)))}`,
    match.you === null ? "Watch" : "Open",
  ];
}
