// Becoming a player: by a name, or by a token from another device.

import { call, token } from "../client/api.js";
import { form, go, notify, openDialog } from "./acting.js";
import { button, field, h } from "./dom.js";

export const nameField = (value) =>
  field(
    "Your name",
    h("input", {
      name: "name",
      value,
      required: true,
      pattern: ".*\\S.*",
      autocomplete: "nickname",
    }),
  );

/** The new player, or whoever has a token in this browser already. */
export async function signUp(name) {
  if (token.get()) return call("GET", "/me");
  const player = await call("POST", "/players", { name: name.trim() });
  token.set(player.token);
  document.querySelector("#account").hidden = false;
  return player;
}

async function signIn(fields) {
  const bearer = fields.token.trim();
  if (!/^[!-~]+$/.test(bearer)) return notify("That is not a token. Copy it again, whole.");
  await call("GET", "/me", undefined, { bearer });
  token.set(bearer);
  await go();
}

export const signInButton = () =>
  button(
    "I have a token",
    () =>
      openDialog(
        "Carry on from another device",
        h("p", "On that device, open Settings and get a token. Then paste it here."),
        form(
          "inline",
          signIn,
          field(
            "Token",
            h("input", { name: "token", required: true, autocomplete: "off", autofocus: true }),
          ),
          h("button.button.primary", "Sign in"),
        ),
      ),
    "quiet",
  );
