<script setup lang="ts">
defineProps<{ error?: Error }>();
defineEmits<{ retry: [] }>();
</script>

<template>
  <div v-if="error" class="card notice" role="alert">
    <h2>That did not load</h2>
    <p class="muted">{{ error.message }}</p>
    <button class="button" @click="$emit('retry')">Try again</button>
  </div>
  <div v-else class="card notice" role="status">
    <div class="spinner" />
    <p class="muted">Loading…</p>
  </div>
</template>
