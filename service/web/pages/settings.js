import { call, itemsOf, pause, token } from "../client/api.js";
import { act, askFirst, copyable, form, go, notify } from "../parts/acting.js";
import { button, field, h, select, show } from "../parts/dom.js";
import { nameField } from "../parts/signing.js";
import { moment, spoken } from "../parts/words.js";

const FORMATS = [
  ["", "Automatic"],
  ["standard", "Standard Webhooks"],
  ["slack", "Slack"],
  ["discord", "Discord"],
  ["ntfy", "ntfy"],
];

export async function settingsPage(main, me) {
  let devices, webhooks, newDevice, newWebhook;
  const tests = {};
  document.title = "Settings · Conche";

  async function refresh() {
    [devices, webhooks] = await Promise.all([itemsOf("/me/tokens"), itemsOf("/webhooks")]);
    draw();
  }

  async function rename({ name }) {
    me = await call("PATCH", "/me", { name: name.trim() });
    notify(`You are now ${me.name}.`);
  }

  async function addDevice({ label }, fields) {
    newDevice = await call("POST", "/me/tokens", { label: label.trim() || null });
    fields.reset();
    await refresh();
  }

  async function addWebhook({ url, format }, fields) {
    newWebhook = await call("POST", "/webhooks", { url, format: format || undefined });
    fields.reset();
    await refresh();
  }

  async function test(id) {
    tests[id] = "Sending a test…";
    draw();
    let delivery = await call("POST", `/webhooks/${id}/test`, {});
    do {
      await pause(500);
      delivery = await call("GET", `/webhooks/${id}/deliveries/${delivery.id}`);
    } while (delivery.status === "pending");
    const { status, error } = delivery.attempts.at(-1) ?? {};
    tests[id] =
      `${delivery.status === "delivered" ? "✓ The test arrived" : "✗ The test failed"}: ${error ?? `HTTP ${status}`}`;
    await refresh();
  }

  const change = (method, path, body) => () => call(method, path, body).then(refresh);

  function forget() {
    token.forget();
    return go("/");
  }

  const deviceRow = ({ id, label, current, created_at: created }) =>
    h(
      "li",
      { "data-key": id },
      h(
        "div.about",
        h("bdi", label ?? "Unnamed device"),
        h("small", `${current ? "This browser · " : ""}${moment(created)}`),
      ),
      button(
        current ? "Sign out" : "Revoke",
        () =>
          askFirst(
            current ? "Sign out of this browser?" : "Revoke this token?",
            devices.length > 1
              ? "Its token stops working at once."
              : "This is your only token. Without another, you can never sign in again.",
            current ? "Sign out" : "Revoke",
            () => call("DELETE", `/me/tokens/${id}`).then(current ? forget : refresh),
          ),
        "quiet",
      ),
    );

  const webhookRow = ({ id, url, format, enabled }) =>
    h(
      "li",
      { "data-key": id },
      // The rest of a chat's address is its password.
      h(
        "div.about",
        h("span", URL.canParse(url) ? new URL(url).host : url),
        h("small", `${spoken(format)}${enabled ? "" : " · switched off"}`),
        h("small", { role: "status" }, tests[id]),
      ),
      !enabled &&
        button("Switch on", () =>
          act(`enable ${id}`, change("PATCH", `/webhooks/${id}`, { enabled: true })),
        ),
      button("Send a test", () => act(`test ${id}`, () => test(id))),
      button(
        "Delete",
        () =>
          askFirst(
            "Delete this webhook?",
            "It will hear of nothing more.",
            "Delete",
            change("DELETE", `/webhooks/${id}`),
          ),
        "quiet",
      ),
    );

  const section = (title, about, ...content) =>
    h("section.card", { "aria-label": title }, h("h2", title), h("p.note", about), content);

  /** Shown while the thing that it belongs to still exists. */
  const secret = (made, among, key, advice) =>
    among.some(({ id }) => id === made?.id) &&
    h("div.secret", h("p", `${advice} It is shown this once.`), copyable(`New ${key}`, made[key]));

  function draw() {
    show(
      main,
      h(
        "div.settings",
        h("h1", "Settings"),
        section(
          "Name",
          "It shows in all your matches. Friends can invite you by the id below.",
          form("rename", rename, nameField(me.name), h("button.button.primary", "Rename")),
          copyable("Your player id", me.id),
        ),
        section(
          "Devices",
          "There is no password: each device holds a token.",
          h("ul", devices.map(deviceRow)),
          secret(
            newDevice,
            devices,
            "token",
            "On the other device, choose “I have a token” and paste this.",
          ),
          form(
            "device",
            addDevice,
            field("Another device", h("input", { name: "label", placeholder: "Phone" })),
            h("button.button", "Get a token"),
          ),
        ),
        section(
          "Webhooks",
          "Hear of your turns in Slack, Discord or ntfy, or on a server of your own.",
          h("ul", webhooks.map(webhookRow)),
          newWebhook?.format === "standard" &&
            secret(
              newWebhook,
              webhooks,
              "secret",
              "Check each delivery’s signature with this secret.",
            ),
          form(
            "webhook",
            addWebhook,
            field(
              "Address",
              h("input", { name: "url", type: "url", required: true, placeholder: "https://" }),
            ),
            field("Format", select({ name: "format" }, FORMATS)),
            h("button.button", "Add"),
          ),
        ),
        section(
          "Erase your account",
          "Your name, tokens and webhooks are deleted, and you resign every match that you are playing.",
          h(
            "div.row",
            button("Erase my account", () =>
              askFirst("Erase your account?", "This cannot be undone.", "Erase it for good", () =>
                call("DELETE", "/me").then(forget),
              ),
            ),
          ),
        ),
      ),
    );
  }

  await refresh();
}
