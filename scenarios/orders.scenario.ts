import { http, HttpResponse } from "msw";
import { scenario } from "parity-harness";
import { refusal } from "./mocks/shop-api.ts";

export default [
  scenario({
    route: "/orders",
    name: "search orders",
    async steps({ page, checkpoint }) {
      const search = page.getByRole("searchbox", { name: "Search orders" });
      // The search is debounced. A checkpoint lets the page settle first, so there is nothing to wait for.
      await search.fill("more");
      await checkpoint("two matches");
      await search.fill("cactus");
      await checkpoint("no match");
    },
  }),

  scenario({
    route: "/orders",
    name: "open an order from a saved search",
    path: "/orders?q=mei",
    viewports: ["desktop"],
    async steps({ page, checkpoint }) {
      await page.getByRole("link", { name: "#1045" }).click();
      await checkpoint("order");
      await page.goBack();
    },
  }),

  scenario({
    route: "/orders",
    name: "no orders yet",
    viewports: ["desktop"],
    mocks: [http.get("/api/orders", () => HttpResponse.json([]))],
  }),

  scenario({
    route: "/orders",
    name: "retry after a server error",
    viewports: ["desktop"],
    // Only the first request fails. The second falls through to the config's mocks.
    mocks: () => [http.get("/api/orders", () => refusal(503, "The shop is down for repotting."), { once: true })],
    async steps({ page }) {
      await page.getByRole("button", { name: "Try again" }).click();
    },
  }),
];
