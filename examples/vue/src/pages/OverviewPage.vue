<script setup lang="ts">
import { computed } from "vue";
import { api } from "../api";
import OrderTable from "../components/OrderTable.vue";
import PageHeading from "../components/PageHeading.vue";
import QueryNotice from "../components/QueryNotice.vue";
import { money } from "../format";
import { useQuery } from "../useQuery";

const { data: summary, error, refresh } = useQuery(api.summary);
const figures = computed(
  () =>
    summary.value && {
      "Open orders": summary.value.openOrders,
      "Plants sold": summary.value.plantsSold,
      Revenue: money(summary.value.revenueCents),
    },
);
</script>

<template>
  <PageHeading title="Overview" subtitle="How the nursery is doing this month" />
  <template v-if="summary">
    <div class="columns">
      <div v-for="(value, label) in figures" :key="label" class="card">
        <p class="muted">{{ label }}</p>
        <p class="figure">{{ value }}</p>
      </div>
    </div>
    <section class="card">
      <h2>Latest orders</h2>
      <OrderTable :orders="summary.latest" />
    </section>
  </template>
  <QueryNotice v-else :error @retry="refresh" />
</template>
