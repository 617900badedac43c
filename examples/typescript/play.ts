// Plays a match against a bot through a client generated from openapi.yaml.
//
//   npm install && npm run build && npm start -- [URL] [GAME]

import createClient from "openapi-fetch";
import type { components, paths } from "./conche.js";

type Schemas = components["schemas"];

const baseUrl = process.argv[2] ?? "http://127.0.0.1:8000";
const game = (process.argv[3] ?? "chocolatiers") as Schemas["MatchRequest"]["game"];

async function answer<T>(call: Promise<{ data?: T; error?: Schemas["Problem"] }>): Promise<T> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

// Each case sees its own game's fields, and a game without a case would not compile.
function describe(state: Schemas["GameState"]): string {
  switch (state.type) {
    case "chocolatiers.state":
      return `The tray has ${state.tray.join(", ")}.`;
    case "chocolate_factory.state":
      return `The tokens are on ${state.players.map((player) => player.space).join(" and ")}.`;
    case "chocolate_bars.state":
      return `The mats hold ${state.players.map((player) => player.bars.length).join(" and ")} bars.`;
  }
}

const visitor = createClient<paths>({ baseUrl });
const { token } = await answer(visitor.POST("/v1/players", { body: { name: "Ada" } }));
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });

let match = await answer(
  api.POST("/v1/matches", { body: { game, seats: [{ kind: "me" }, { kind: "bot" }] } }),
);
const path = { match_id: match.id };

while (match.status === "active") {
  const command = match.legal[Math.floor(Math.random() * match.legal.length)];
  if (command) {
    const move = await answer(
      api.POST("/v1/matches/{match_id}/commands", {
        params: { path, header: { "Idempotency-Key": crypto.randomUUID() } },
        body: { expected_version: match.version, command },
      }),
    );
    console.log(move.entry.events.map((event) => event.text).join(" "));
    match = move.match;
  } else {
    const query = { after: match.version, wait: 30 };
    await answer(api.GET("/v1/matches/{match_id}/events", { params: { path, query } }));
    match = await answer(api.GET("/v1/matches/{match_id}", { params: { path } }));
  }
}

if (match.state) console.log(describe(match.state));
console.log(`Final scores: ${match.result?.scores.join(" to ")}`);
