/**
 * Showing the desk's times. They arrive as ISO in the desk's zone, which may not be the browser's,
 * so they are shown as written and never converted.
 */

export const asWritten = (iso: string) => new Date(`${iso.slice(0, 10)}T${iso.slice(11, 16) || "00:00"}Z`);

export function format(iso: string, options: Intl.DateTimeFormatOptions): string {
  return asWritten(iso).toLocaleString(undefined, { ...options, timeZone: "UTC" });
}

export const day = (iso: string) => format(iso, { weekday: "short", day: "numeric", month: "short" });

export const clock = (iso: string) => format(iso, { hour: "numeric", minute: "2-digit" });

/** A plain date stays one. */
export const moment = (iso: string) => (iso.includes("T") ? `${day(iso)}, ${clock(iso)}` : day(iso));

export function duration(minutes: number): string {
  const [hours, rest] = [Math.floor(minutes / 60), Math.round(minutes % 60)];
  return [hours && `${hours} h`, (rest || !hours) && `${rest} min`].filter(Boolean).join(" ");
}
