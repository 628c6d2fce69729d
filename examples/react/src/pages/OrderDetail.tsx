import type { ReactNode } from "react";
import { useParams } from "react-router";
import type { Order } from "../api";
import { CancelOrder } from "../components/CancelOrder";
import { Loaded } from "../components/Loaded";
import { Page } from "../components/Page";
import { formatDate, formatMoney } from "../format";
import { useResource } from "../useResource";

export function OrderDetail(): ReactNode {
  const { id } = useParams();
  const resource = useResource<Order>(`/orders/${id}`);
  const action = resource.data?.status === "open" && (
    <CancelOrder order={resource.data} onCancelled={resource.reload} />
  );

  return (
    <Page title={`Order #${id}`} subtitle="Plants and customer" action={action}>
      <Loaded resource={resource}>
        {(order) => (
          <div className="columns">
            <section className="card wide">
              <table>
                <thead>
                  <tr>
                    <th>Plant</th>
                    <th className="number">Quantity</th>
                    <th className="number">Amount</th>
                  </tr>
                </thead>
                <tbody>
                  {order.lines.map(({ plant, quantity, cents }) => (
                    <tr key={plant}>
                      <td>{plant}</td>
                      <td className="number">{quantity}</td>
                      <td className="number">{formatMoney(cents)}</td>
                    </tr>
                  ))}
                </tbody>
                <tfoot>
                  <tr>
                    <td colSpan={2}>Total</td>
                    <td className="number">{formatMoney(order.totalCents)}</td>
                  </tr>
                </tfoot>
              </table>
            </section>
            <section className="card">
              <h2>{order.customer}</h2>
              <a href={`mailto:${order.email}`}>{order.email}</a>
              <p className="muted">Placed {formatDate(order.placedAt)}</p>
              <p>
                <span className={`badge ${order.status}`}>{order.status}</span>
              </p>
            </section>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
