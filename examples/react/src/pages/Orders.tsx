import { type ReactNode, useEffect, useState } from "react";
import { Link, useSearchParams } from "react-router";
import type { Order } from "../api";
import { Loaded } from "../components/Loaded";
import { OrderTable } from "../components/OrderTable";
import { Page } from "../components/Page";
import { useResource } from "../useResource";

const TYPING_PAUSE_MS = 250;

export function Orders(): ReactNode {
  const [parameters, setParameters] = useSearchParams();
  const query = parameters.get("q") ?? "";
  const [typed, setTyped] = useState(query);
  const orders = useResource<Order[]>(query ? `/orders?q=${encodeURIComponent(query)}` : "/orders");

  useEffect(() => setTyped(query), [query]);
  useEffect(() => {
    if (typed === query) return undefined;
    const timer = setTimeout(() => setParameters(typed ? { q: typed } : {}, { replace: true }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, query, setParameters]);

  return (
    <Page
      title="Orders"
      subtitle="Newest first"
      action={
        <Link className="button primary" to="/new-order">
          New order
        </Link>
      }
    >
      <input
        className="input"
        type="search"
        aria-label="Search orders"
        placeholder="Search by customer"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Loaded resource={orders}>
        {(found) =>
          found.length > 0 ? (
            <div className="card">
              <OrderTable orders={found} />
              <p className="muted">
                {found.length} {found.length === 1 ? "order" : "orders"}
              </p>
            </div>
          ) : (
            <div className="card notice">
              <h2>No orders</h2>
              <p className="muted">{query ? `Nothing matches “${query}”.` : "The first one will show up here."}</p>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}
