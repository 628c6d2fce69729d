import { scenario } from "parity-harness";

export default scenario({
  route: "/settings",
  name: "save settings",
  async steps({ page, checkpoint, advance }) {
    await page.getByLabel("Email signature").fill("Happy growing, Ada");
    await page.getByLabel("Send me a daily digest").uncheck();
    await page.getByRole("button", { name: "Save" }).click();
    await checkpoint("toast");
    // The toast stays for four seconds of the page's time, which pass without being waited for.
    await advance(4000);
    await checkpoint("toast gone");
    await page.reload();
  },
});
