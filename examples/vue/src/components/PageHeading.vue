<script setup lang="ts">
import { watchEffect } from "vue";

const { title } = defineProps<{ title: string; subtitle: string }>();

watchEffect(() => (document.title = `${title} · Fernery`));
</script>

<template>
  <div class="page-heading">
    <div>
      <h1>{{ title }}</h1>
      <p class="muted">{{ subtitle }}</p>
    </div>
    <slot />
  </div>
</template>
