import { scenario } from "parity-harness";
import type { Page } from "playwright";

// Labels and roles find the same element in both builds, whatever their markup.
async function submit(page: Page, fields: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
  await page.getByRole("button", { name: "Place order" }).click();
}

export default [
  scenario({
    route: "/new-order",
    name: "correct the form and place an order",
    async steps({ page, checkpoint }) {
      await submit(page, { Email: "ines@", Quantity: "50" });
      await checkpoint("every field invalid");
      await submit(page, { Customer: "Ines Duarte", Email: "ines@example.com", Plant: "Monstera", Quantity: "2" });
      await checkpoint("placed");
    },
  }),

  scenario({
    route: "/new-order",
    name: "the server refuses an order",
    viewports: ["desktop"],
    async steps({ page }) {
      await submit(page, { Customer: "Bill Masen", Email: "bill@example.com", Plant: "Triffid" });
    },
  }),
];
