// Keeps up with one match. Moves come from the stream and from the answers to our own commands,
// and the version puts each in its place exactly once.

import { command, entriesOf, isOver } from "./matches.js";
import { messages } from "./stream.js";

// A bot's whole turn can arrive in a blink, so rivals' moves are shown one at a time.
const PACE_MS = 650;
const MOST_BEHIND = 16;
const SHORT_CLOCK_SECONDS = 60;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Following {
  #unshown = [];
  #timer = null;

  static async from(match, onChange) {
    return Object.assign(new Following(), { match, entries: await entriesOf(match), onChange });
  }

  /** `match` is what is on show. This may be a few moves ahead of it. */
  get newest() {
    return this.#unshown.at(-1)?.match ?? this.match;
  }

  get behind() {
    return this.#unshown.length;
  }

  async listen() {
    if (isOver(this.newest)) return;
    for await (const move of messages(
      () => `/matches/${this.match.id}/stream?after=${this.newest.version}`,
    )) {
      this.#receive(move);
      if (isOver(this.newest)) return;
    }
  }

  async give(given, version) {
    this.#receive(await command(this.match.id, given, version));
  }

  catchUp() {
    this.#show(this.behind);
  }

  #receive(move) {
    if (move.entry.version !== this.newest.version + 1) return;
    this.#unshown.push(move);
    const { you, clock } = move.match;
    const pressed =
      move.entry.seat === you ||
      this.behind > MOST_BEHIND ||
      clock?.turn_seconds < SHORT_CLOCK_SECONDS;
    if (document.hidden || stillness.matches || (you !== null && pressed)) this.catchUp();
    else if (this.#timer === null) this.#show(1);
  }

  #show(count) {
    clearTimeout(this.#timer);
    this.#timer = null;
    if (!this.behind) return;
    for (const { entry, match } of this.#unshown.splice(0, count)) {
      this.entries.push(entry);
      this.match = match;
    }
    this.#timer = setTimeout(() => this.#show(1), PACE_MS);
    this.onChange();
  }
}
