// Requests that survive a bad network: each is sent again, under one key, until it is answered.

const TIMEOUT_MS = 20_000;
const LONGEST_PAUSE_MS = 4000;

export const token = {
  get: () => localStorage.getItem("conche.token"),
  set: (value) => localStorage.setItem("conche.token", value),
  forget: () => localStorage.removeItem("conche.token"),
};

/** A refusal. Its message is the server's sentence for a person. */
export class Problem extends Error {
  constructor(response, body) {
    super(body.detail ?? `The server answered ${response.status}.`);
    this.status = response.status;
    this.code = body.code;
    this.waitMs = 1000 * Number(response.headers.get("Retry-After")) || 0;
  }

  get passes() {
    const brief = this.waitMs > 0 && this.waitMs <= LONGEST_PAUSE_MS;
    return [502, 503, 504].includes(this.status) || (this.status === 429 && brief);
  }
}

let skewMs = 0;

/** The time by the server's clock, which is the one that deadlines follow. */
export const serverTime = () => Date.now() + skewMs;

// Not crypto.randomUUID, which a page served over plain HTTP does not have.
export const randomText = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** One attempt. */
export async function send(path, { headers, bearer = token.get(), ...options }) {
  const authorization = bearer && { Authorization: `Bearer ${bearer}` };
  const response = await fetch(`/v1${path}`, {
    ...options,
    headers: { ...headers, ...authorization },
  });
  const skew = Date.parse(response.headers.get("Date")) - Date.now();
  skewMs = Math.abs(skew) > 2000 ? skew : 0;
  if (response.ok) return response;
  if (response.status === 401 && bearer && bearer === token.get()) {
    token.forget();
    location.reload();
  }
  throw new Problem(response, await response.json().catch(() => ({})));
}

export function reportConnection(up) {
  dispatchEvent(new CustomEvent("connection", { detail: up }));
}

/** Waits, but no longer once the network or the tab comes back. */
export function pause(ms) {
  return new Promise((resolve) => {
    const done = new AbortController();
    const wake = () => resolve(done.abort());
    setTimeout(wake, ms);
    for (const type of ["online", "visibilitychange"])
      addEventListener(type, wake, { signal: done.signal });
  });
}

/** Waits before the next attempt, or throws the error if trying again cannot help. */
export async function backOff(error, failures) {
  if (error instanceof Problem && !error.passes) throw error;
  if (error.status !== 429) reportConnection(false);
  const ms = Math.min(250 * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
  await pause(Math.max(ms, error.waitMs ?? 0));
}

/** The answer's JSON, or with `raw` its bytes. */
export async function call(method, path, body, { raw, bearer } = {}) {
  const headers = body && { "Content-Type": "application/json" };
  if (method === "POST") headers["Idempotency-Key"] = randomText();
  for (let failures = 0; ; failures++) {
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS * (failures + 1));
      const response = await send(path, {
        method,
        headers,
        bearer,
        signal,
        body: JSON.stringify(body),
      });
      const answer =
        response.status === 204 ? null : await (raw ? response.blob() : response.json());
      reportConnection(true);
      return answer;
    } catch (error) {
      if (error instanceof Problem && !error.passes) reportConnection(true);
      await backOff(error, failures);
    }
  }
}

/** A paged list's items: all of them, or at least `enough`. */
export async function itemsOf(path, enough = Infinity) {
  const items = [];
  for (let cursor = ""; cursor !== null && items.length < enough;) {
    const query = cursor && `${path.includes("?") ? "&" : "?"}cursor=${encodeURIComponent(cursor)}`;
    const page = await call("GET", path + query);
    items.push(...page.items);
    cursor = page.next;
  }
  return items;
}
