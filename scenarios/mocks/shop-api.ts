import { http, HttpResponse, type RequestHandler } from "msw";
import { type Order, order, PRICES, sampleOrders } from "../fixtures/orders.ts";

interface Draft {
  customer: string;
  email: string;
  plant: string;
  quantity: number;
}

export const refusal = (status: number, message: string): Response => HttpResponse.json({ message }, { status });

function summarise(orders: Order[]): object {
  const sold = orders.filter(({ status }) => status !== "cancelled").flatMap(({ lines }) => lines);
  return {
    openOrders: orders.filter(({ status }) => status === "open").length,
    plantsSold: sold.reduce((sum, { quantity }) => sum + quantity, 0),
    revenueCents: sold.reduce((sum, { cents }) => sum + cents, 0),
    latest: orders.slice(0, 4),
  };
}

/** The whole back end. parity calls this afresh for each replay, so the handlers may keep state. */
export function shopApi(): RequestHandler[] {
  const orders = sampleOrders();
  const find = (id: unknown): Order | undefined => orders.find((each) => each.id === Number(id));

  return [
    http.get("/api/summary", () => HttpResponse.json(summarise(orders))),

    http.get("/api/orders", ({ request }) => {
      const query = new URL(request.url).searchParams.get("q")?.toLowerCase() ?? "";
      return HttpResponse.json(orders.filter(({ customer }) => customer.toLowerCase().includes(query)));
    }),

    http.get("/api/orders/:id", ({ params }) => {
      const found = find(params.id);
      return found ? HttpResponse.json(found) : refusal(404, `There is no order #${params.id}.`);
    }),

    http.post<never, Draft>("/api/orders", async ({ request }) => {
      const { customer, email, plant, quantity } = await request.json();
      if (!PRICES[plant]) return refusal(422, `We do not grow “${plant}”.`);
      const id = Math.max(...orders.map((each) => each.id)) + 1;
      const placed = { ...order(id, customer, "2026-01-15", "open", { [plant]: quantity }), email };
      orders.unshift(placed);
      return HttpResponse.json(placed, { status: 201 });
    }),

    http.post("/api/orders/:id/cancel", ({ params }) => {
      const found = find(params.id);
      if (!found) return refusal(404, `There is no order #${params.id}.`);
      found.status = "cancelled";
      return HttpResponse.json(found);
    }),
  ];
}
