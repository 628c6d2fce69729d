import { useEffect, useState } from "react";
import { request } from "./api";

export interface Resource<Data> {
  data?: Data;
  error?: Error;
  reload(): void;
}

/** Keeps the last answer on screen until the next one arrives. */
export function useResource<Data>(path: string): Resource<Data> {
  const [answer, setAnswer] = useState<{ data?: Data; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let isCurrent = true;
    request<Data>(path).then(
      (data) => isCurrent && setAnswer({ data }),
      (error: Error) => isCurrent && setAnswer({ error }),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, attempt]);

  return { ...answer, reload: () => setAttempt((count) => count + 1) };
}
