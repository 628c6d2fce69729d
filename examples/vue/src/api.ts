import type { Order, Summary } from "./types";

async function call<Answer>(url: string, payload?: object): Promise<Answer> {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(url, payload && { method: "POST", headers, body: JSON.stringify(payload) });
  const answer = await response.json();
  return response.ok ? answer : Promise.reject(new Error(answer.message));
}

export const api = {
  summary: () => call<Summary>("/api/summary"),
  orders: (q: string) => call<Order[]>(q ? `/api/orders?${new URLSearchParams({ q })}` : "/api/orders"),
  order: (id: string) => call<Order>(`/api/orders/${id}`),
  placeOrder: (draft: object) => call<Order>("/api/orders", draft),
  cancelOrder: (id: number) => call<Order>(`/api/orders/${id}/cancel`, { refund: true }),
};
