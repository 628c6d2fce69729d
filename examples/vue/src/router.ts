import { createRouter, createWebHistory } from "vue-router";

// Each page is a chunk of its own here, while the old app is one bundle. How code is delivered is free to differ.
export const router = createRouter({
  history: createWebHistory(),
  routes: [
    { path: "/", component: () => import("./pages/OverviewPage.vue") },
    { path: "/orders", component: () => import("./pages/OrdersPage.vue") },
    { path: "/orders/:id", component: () => import("./pages/OrderPage.vue"), props: true },
    { path: "/new-order", component: () => import("./pages/NewOrderPage.vue") },
    { path: "/settings", component: () => import("./pages/SettingsPage.vue") },
  ],
});
