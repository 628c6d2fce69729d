import { ref, type ShallowRef, shallowRef, watchEffect } from "vue";

interface Query<Data> {
  data: ShallowRef<Data | undefined>;
  error: ShallowRef<Error | undefined>;
  refresh(): void;
}

/** Runs `load` again whenever something that it reads changes. */
export function useQuery<Data>(load: () => Promise<Data>): Query<Data> {
  const data = shallowRef<Data>();
  const error = shallowRef<Error>();
  const refreshes = ref(0);

  watchEffect(async (onCleanup) => {
    void refreshes.value;
    let isStale = false;
    onCleanup(() => (isStale = true));
    const [outcome] = await Promise.allSettled([load()]);
    if (isStale) return;
    data.value = outcome.status === "fulfilled" ? outcome.value : undefined;
    error.value = outcome.status === "rejected" ? outcome.reason : undefined;
  });

  return { data, error, refresh: () => refreshes.value++ };
}
