<script setup lang="ts">
import { ref, useId, useTemplateRef } from "vue";
import { api } from "../api";
import type { Order } from "../types";

// A prop rather than an event, which would be lost if the answer came after this component had gone.
const { order, onCancelled } = defineProps<{ order: Order; onCancelled(): void }>();
const dialog = useTemplateRef("dialog");
const headingId = useId();
const failure = ref("");

async function confirm(): Promise<void> {
  try {
    await api.cancelOrder(order.id);
    dialog.value?.close();
    onCancelled();
  } catch (error) {
    failure.value = (error as Error).message;
  }
}
</script>

<template>
  <button class="button danger" @click="dialog?.showModal()">Cancel order</button>
  <dialog ref="dialog" class="card" :aria-labelledby="headingId">
    <h2 :id="headingId">Cancel order #{{ order.id }}?</h2>
    <p class="muted">{{ order.customer }} gets a full refund. This cannot be undone.</p>
    <p v-if="failure" class="problem" role="alert">{{ failure }}</p>
    <div class="actions">
      <button class="button" @click="dialog?.close()">Keep order</button>
      <button class="button danger" @click="confirm">Cancel and refund</button>
    </div>
  </dialog>
</template>
