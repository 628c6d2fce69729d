<script setup lang="ts">
import { day, money } from "../format";
import type { Order } from "../types";
import StatusBadge from "./StatusBadge.vue";

defineProps<{ orders: Order[] }>();
</script>

<template>
  <table>
    <thead>
      <tr>
        <th>Order</th>
        <th>Customer</th>
        <th class="desktop-only">Placed</th>
        <th>Status</th>
        <th class="number">Total</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="order in orders" :key="order.id">
        <td>
          <RouterLink :to="`/orders/${order.id}`">#{{ order.id }}</RouterLink>
        </td>
        <td>{{ order.customer }}</td>
        <td class="desktop-only muted">{{ day(order.placedAt) }}</td>
        <td><StatusBadge :status="order.status" /></td>
        <td class="number">{{ money(order.totalCents) }}</td>
      </tr>
    </tbody>
  </table>
</template>
