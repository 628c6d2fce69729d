import type { ReactNode } from "react";
import type { Summary } from "../api";
import { Loaded } from "../components/Loaded";
import { OrderTable } from "../components/OrderTable";
import { Page } from "../components/Page";
import { formatMoney } from "../format";
import { useResource } from "../useResource";

function Figure({ label, value }: { label: string; value: ReactNode }): ReactNode {
  return (
    <div className="card">
      <p className="muted">{label}</p>
      <p className="figure">{value}</p>
    </div>
  );
}

export function Overview(): ReactNode {
  const summary = useResource<Summary>("/summary");
  return (
    <Page title="Overview" subtitle="How the nursery is doing this month">
      <Loaded resource={summary}>
        {({ openOrders, plantsSold, revenueCents, latest }) => (
          <>
            <div className="columns">
              <Figure label="Open orders" value={openOrders} />
              <Figure label="Plants sold" value={plantsSold} />
              <Figure label="Revenue" value={formatMoney(revenueCents)} />
            </div>
            <section className="card">
              <h2>Latest orders</h2>
              <OrderTable orders={latest} />
            </section>
          </>
        )}
      </Loaded>
    </Page>
  );
}
