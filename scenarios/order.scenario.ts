import { http } from "msw";
import { scenario } from "parity-harness";
import { refusal } from "./mocks/shop-api.ts";

const route = "/orders/:id";

export default [
  scenario({
    route,
    name: "cancel an order",
    path: "/orders/1047",
    colorSchemes: ["light", "dark"],
    async steps({ page, checkpoint }) {
      await page.getByRole("button", { name: "Cancel order" }).click();
      await checkpoint("confirm dialog");
      // No assertion is needed: the request that this sends is compared, like all that the page then shows.
      await page.getByRole("button", { name: "Cancel and refund" }).click();
    },
  }),

  scenario({
    route,
    name: "too late to cancel",
    path: "/orders/1046",
    viewports: ["desktop"],
    mocks: [http.post("/api/orders/:id/cancel", () => refusal(409, "This order has just been shipped."))],
    async steps({ page, checkpoint }) {
      await page.getByRole("button", { name: "Cancel order" }).click();
      await page.getByRole("button", { name: "Cancel and refund" }).click();
      await checkpoint("refused");
      await page.keyboard.press("Escape");
    },
  }),

  scenario({ route, name: "unknown order", path: "/orders/9", viewports: ["desktop"] }),
];
