export const counted = (number, noun, plural = `${noun}s`) =>
  `${number} ${number === 1 ? noun : plural}`;

export const listed = (items) => new Intl.ListFormat("en-GB").format(items);

/** `nut_cluster` as "Nut cluster". */
export const spoken = (id) => id[0].toUpperCase() + id.slice(1).replaceAll("_", " ");

/** A length of time, in its two largest units. */
export function duration(seconds) {
  const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(
    Math.floor,
  );
  if (days) return `${days} d ${hours} h`;
  if (hours) return `${hours} h ${minutes} min`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}

export const moment = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
