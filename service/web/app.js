// Picks the page for the address. Every link is an ordinary page load, so no page cleans up.

import { call, token } from "./client/api.js";
import { lobbyPage } from "./pages/lobby.js";
import { matchPage } from "./pages/match.js";
import { replayPage } from "./pages/replay.js";
import { settingsPage } from "./pages/settings.js";
import { button, h, show } from "./parts/dom.js";

const main = document.querySelector("main");

async function start() {
  const me = token.get() ? await call("GET", "/me") : null;
  document.querySelector("#account").hidden = !me;
  const [, section, id, view] = location.pathname.split("/");
  if (section === "m") return (view ? replayPage : matchPage)(main, me, id);
  return (section === "settings" && me ? settingsPage : lobbyPage)(main, me);
}

addEventListener(
  "connection",
  ({ detail }) => (document.querySelector("#offline").hidden = detail),
);
addEventListener("pageshow", (event) => event.persisted && location.reload());
addEventListener("hashchange", () => location.reload());
addEventListener("storage", () => location.reload());

start().catch((error) =>
  show(
    main,
    h(
      "section.card.narrow",
      h("h1", error.status === 404 ? "There is no table here" : "This page could not be shown"),
      h(
        "p",
        error.status === 404
          ? "The link may be wrong, or the match may be private. Ask its host for an invitation."
          : error.message,
      ),
      h(
        "div.row",
        h("a.button.primary", { href: "/" }, "Go to the lobby"),
        button("Try again", () => location.reload()),
      ),
    ),
  ),
);
