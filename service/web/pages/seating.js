// A table before it starts: being invited to it, and waiting for it to fill.

import { command, join } from "../client/matches.js";
import { act, askFirst, copyable, form, go } from "../parts/acting.js";
import { art, button, h } from "../parts/dom.js";
import { rulesButton } from "../parts/rules.js";
import { nameplate } from "../parts/seats.js";
import { nameField, signInButton, signUp } from "../parts/signing.js";
import { duration } from "../parts/words.js";

function joinForm(me, id, inviteCode) {
  async function sit({ name }) {
    if (!me) await signUp(name);
    await join(id, inviteCode).catch((error) => {
      if (error.code !== "already_seated") throw error;
    });
    history.replaceState(null, "", location.pathname);
    await go();
  }
  return form(
    "inline",
    sit,
    !me && nameField(),
    h("button.button.primary", "Take a seat"),
    !me && signInButton(),
  );
}

/** A private table shows nothing of itself until the code has been used. */
export const invitation = (me, id, inviteCode) =>
  h(
    "section.card.narrow",
    h("h1", "You are invited"),
    h("p", "A seat is waiting for you at a private table."),
    joinForm(me, id, inviteCode),
  );

export function waitingRoom(game, match, me) {
  const hosting = match.creator === me?.id;
  const invited = match.seats.some(({ kind, player }) => kind === "invite" && player.id === me?.id);
  const hasRoom = match.seats.some(({ kind }) => kind === "open");
  // The code rides in the fragment, which a browser sends to no server.
  const link = `${location.origin}/m/${match.id}${match.visibility === "private" ? `#invite=${match.invite_code}` : ""}`;
  const withdraw = (type) => () => command(match.id, { type }).then(() => go("/"));
  return h(
    "section.card.narrow.waiting",
    h("div.cover", art(game.id, "cover")),
    h("h1", game.name),
    h(
      "p",
      "The match starts when every seat is taken.",
      match.clock && ` The clock allows ${duration(match.clock.turn_seconds)} for each turn.`,
    ),
    h(
      "ul.seats",
      match.seats.map(({ seat, kind }) =>
        h(
          "li",
          nameplate(match, seat),
          h("small", { open: "Waiting…", invite: "Invited" }[kind] ?? "Ready"),
        ),
      ),
    ),
    hasRoom &&
      match.invite_code &&
      h("div", h("h2", "Send this link to a friend"), copyable("Invitation link", link)),
    match.you === null && (invited || hasRoom) && joinForm(me, match.id),
    h(
      "div.row",
      rulesButton(game),
      invited && button("Decline", () => act("decline", withdraw("match.decline"))),
      hosting &&
        button("Call it off", () =>
          askFirst(
            "Call off this table?",
            "Its invitation link will stop working.",
            "Call it off",
            withdraw("match.abort"),
          ),
        ),
      !hosting &&
        match.you !== null &&
        button("Leave the table", () => act("leave", withdraw("match.leave"))),
    ),
  );
}
