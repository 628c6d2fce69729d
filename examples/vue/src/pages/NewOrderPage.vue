<script setup lang="ts">
import { computed, reactive, ref } from "vue";
import { useRouter } from "vue-router";
import { api } from "../api";
import FormField from "../components/FormField.vue";
import PageHeading from "../components/PageHeading.vue";

const router = useRouter();
const draft = reactive({ customer: "", email: "", plant: "", quantity: 1 });
const submitted = ref(false);
const sending = ref(false);
const failure = ref("");

const problems = computed(() => {
  const found: Partial<Record<keyof typeof draft, string>> = {};
  if (!submitted.value) return found;
  if (!draft.customer.trim()) found.customer = "Enter the customer’s name.";
  if (!/^\S+@\S+\.\S+$/.test(draft.email)) found.email = "Enter an address such as ada@example.com.";
  if (!draft.plant.trim()) found.plant = "Enter a plant.";
  if (draft.quantity < 1 || draft.quantity > 20) found.quantity = "Order between 1 and 20.";
  return found;
});

async function submit(): Promise<void> {
  submitted.value = true;
  if (sending.value || Object.keys(problems.value).length > 0) return;
  sending.value = true;
  try {
    const { id } = await api.placeOrder(draft);
    await router.push(`/orders/${id}`);
  } catch (error) {
    failure.value = (error as Error).message;
    sending.value = false;
  }
}
</script>

<template>
  <PageHeading title="New order" subtitle="For a customer on the phone or at the counter" />
  <form class="card" novalidate @submit.prevent="submit">
    <FormField v-model="draft.customer" label="Customer" autocomplete="name" required :problem="problems.customer" />
    <FormField
      v-model="draft.email"
      label="Email"
      type="email"
      autocomplete="email"
      required
      :problem="problems.email"
    />
    <FormField v-model="draft.plant" label="Plant" required :problem="problems.plant" />
    <FormField
      v-model.number="draft.quantity"
      label="Quantity"
      type="number"
      min="1"
      max="20"
      required
      :problem="problems.quantity"
    />
    <p v-if="failure" class="problem" role="alert">{{ failure }}</p>
    <div class="actions">
      <RouterLink class="button" to="/orders">Discard</RouterLink>
      <button class="button primary" :aria-disabled="sending">Place order</button>
    </div>
  </form>
</template>
