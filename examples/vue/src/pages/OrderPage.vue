<script setup lang="ts">
import { api } from "../api";
import CancelOrder from "../components/CancelOrder.vue";
import PageHeading from "../components/PageHeading.vue";
import QueryNotice from "../components/QueryNotice.vue";
import StatusBadge from "../components/StatusBadge.vue";
import { day, money } from "../format";
import { useQuery } from "../useQuery";

const { id } = defineProps<{ id: string }>();
const { data: order, error, refresh } = useQuery(() => api.order(id));
</script>

<template>
  <PageHeading :title="`Order #${id}`" subtitle="Plants and customer">
    <CancelOrder v-if="order?.status === 'open'" :order @cancelled="refresh" />
  </PageHeading>
  <div v-if="order" class="columns">
    <section class="card wide">
      <table>
        <thead>
          <tr>
            <th>Plant</th>
            <th class="number">Quantity</th>
            <th class="number">Amount</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="line in order.lines" :key="line.plant">
            <td>{{ line.plant }}</td>
            <td class="number">{{ line.quantity }}</td>
            <td class="number">{{ money(line.cents) }}</td>
          </tr>
        </tbody>
        <tfoot>
          <tr>
            <td colspan="2">Total</td>
            <td class="number">{{ money(order.totalCents) }}</td>
          </tr>
        </tfoot>
      </table>
    </section>
    <section class="card">
      <h2>{{ order.customer }}</h2>
      <a :href="`mailto:${order.email}`">{{ order.email }}</a>
      <p class="muted">Placed {{ day(order.placedAt) }}</p>
      <p><StatusBadge :status="order.status" /></p>
    </section>
  </div>
  <QueryNotice v-else :error @retry="refresh" />
</template>
