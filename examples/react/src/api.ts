export type Status = "open" | "shipped" | "cancelled";

export interface Order {
  id: number;
  customer: string;
  email: string;
  placedAt: string;
  status: Status;
  totalCents: number;
  lines: { plant: string; quantity: number; cents: number }[];
}

export interface Summary {
  openOrders: number;
  plantsSold: number;
  revenueCents: number;
  latest: Order[];
}

export async function request<Body>(path: string, init?: RequestInit): Promise<Body> {
  const response = await fetch(`/api${path}`, init);
  const body = await response.json();
  if (!response.ok) throw new Error(body.message);
  return body;
}

export function post<Body>(path: string, body: object): Promise<Body> {
  return request(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
}
