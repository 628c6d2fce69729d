<script setup lang="ts">
import { computed, onWatcherCleanup, ref, watch } from "vue";
import { useRoute, useRouter } from "vue-router";
import { api } from "../api";
import OrderTable from "../components/OrderTable.vue";
import PageHeading from "../components/PageHeading.vue";
import QueryNotice from "../components/QueryNotice.vue";
import { useQuery } from "../useQuery";

const DEBOUNCE_MS = 250;

const route = useRoute();
const router = useRouter();
const query = computed(() => String(route.query.q ?? ""));
const search = ref(query.value);
const { data: orders, error, refresh } = useQuery(() => api.orders(query.value));

watch(query, (q) => (search.value = q));
watch(search, (q) => {
  const timer = setTimeout(() => router.replace({ query: q ? { q } : {} }), DEBOUNCE_MS);
  onWatcherCleanup(() => clearTimeout(timer));
});
</script>

<template>
  <PageHeading title="Orders" subtitle="Newest first">
    <RouterLink class="button primary" to="/new-order">New order</RouterLink>
  </PageHeading>
  <input v-model="search" class="input" type="search" aria-label="Search orders" placeholder="Search by customer" />
  <QueryNotice v-if="!orders" :error @retry="refresh" />
  <div v-else-if="orders.length > 0" class="card">
    <OrderTable :orders />
    <p class="muted">{{ orders.length }} {{ orders.length === 1 ? "order" : "orders" }}</p>
  </div>
  <div v-else class="card notice">
    <h2>No orders</h2>
    <p v-if="query" class="muted">Nothing matches “{{ query }}”.</p>
    <p v-else class="muted">The first one will show up here.</p>
  </div>
</template>
