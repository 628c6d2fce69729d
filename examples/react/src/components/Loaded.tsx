import type { ReactNode } from "react";
import type { Resource } from "../useResource";

interface Props<Data> {
  resource: Resource<Data>;
  children(data: Data): ReactNode;
}

export function Loaded<Data>({ resource: { data, error, reload }, children }: Props<Data>): ReactNode {
  if (error)
    return (
      <div className="card notice" role="alert">
        <h2>That did not load</h2>
        <p className="muted">{error.message}</p>
        <button className="button" onClick={reload}>
          Try again
        </button>
      </div>
    );
  if (data) return children(data);
  return (
    <div className="card notice" role="status">
      <div className="spinner" />
      <p className="muted">Loading…</p>
    </div>
  );
}
