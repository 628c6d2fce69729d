import { delay, http } from "msw";
import { scenario } from "parity-harness";

export default [
  // Without steps, a scenario compares the page as it loads.
  scenario({ route: "/", name: "overview", colorSchemes: ["light", "dark"] }),

  scenario({
    route: "/",
    name: "overview while loading",
    viewports: ["desktop"],
    // A scenario's mocks come before the config's. This one holds the request open.
    mocks: [http.get("/api/summary", () => delay("infinite"))],
  }),
];
