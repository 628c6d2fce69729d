const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const days = new Intl.DateTimeFormat("en-US", { dateStyle: "medium" });

export const money = (cents: number): string => dollars.format(cents / 100);
export const day = (iso: string): string => days.format(new Date(iso));
