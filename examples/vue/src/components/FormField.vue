<script setup lang="ts">
import { useId } from "vue";

defineOptions({ inheritAttrs: false });
defineProps<{ label: string; problem?: string }>();
const model = defineModel<string | number>();
const id = useId();
</script>

<template>
  <div class="field">
    <label :for="id">{{ label }}</label>
    <input
      :id
      v-model="model"
      v-bind="$attrs"
      class="input"
      :aria-invalid="Boolean(problem)"
      :aria-describedby="problem && `${id}-problem`"
    />
    <p v-if="problem" :id="`${id}-problem`" class="problem">{{ problem }}</p>
  </div>
</template>
