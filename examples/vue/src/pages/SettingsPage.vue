<script setup lang="ts">
import { onWatcherCleanup, reactive, ref, watch } from "vue";
import FormField from "../components/FormField.vue";
import PageHeading from "../components/PageHeading.vue";

const STORAGE_KEY = "fernery.settings";
const TOAST_MS = 4000;

const stored: object = JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "{}");
const settings = reactive({ signature: "The Fernery team", dailyDigest: true, ...stored });
const saved = ref(false);

watch(saved, (isShown) => {
  if (!isShown) return;
  const timer = setTimeout(() => (saved.value = false), TOAST_MS);
  onWatcherCleanup(() => clearTimeout(timer));
});

function save(): void {
  localStorage.setItem(STORAGE_KEY, JSON.stringify(settings));
  saved.value = true;
}
</script>

<template>
  <PageHeading title="Settings" subtitle="Kept in this browser" />
  <form class="card" @submit.prevent="save">
    <FormField v-model="settings.signature" label="Email signature" maxlength="60" />
    <label class="choice"><input v-model="settings.dailyDigest" type="checkbox" />Send me a daily digest</label>
    <div class="actions">
      <button class="button primary">Save</button>
    </div>
  </form>
  <p v-if="saved" class="toast" role="status">Settings saved</p>
</template>
