import { defineConfig } from "parity-harness";
import { shopApi } from "./scenarios/mocks/shop-api.ts";

// Vite obeys the shell's NODE_ENV, and React's development build runs each effect twice.
const env = { NODE_ENV: "production" };

export default defineConfig({
  old: { dir: "examples/react/dist", build: "vite build examples/react", env },
  new: { dir: "examples/vue/dist", build: "vite build examples/vue", env },
  // Listing the routes makes one that has no scenario count as not ported.
  routes: ["/", "/orders", "/orders/:id", "/new-order", "/settings"],
  viewports: {
    desktop: { width: 1280, height: 720 },
    phone: { width: 390, height: 844, isMobile: true, hasTouch: true },
  },
  mocks: shopApi,
  // Whatever loosens the comparison is narrow, has a reason, and is counted in every report.
  ignore: [{ storageKey: "vue-router:scroll", reason: "the new router keeps its scroll positions there" }],
  forbid: [{ match: /__reactFiber/, reason: "a ported route must not load React" }],
});
