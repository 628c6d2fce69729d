import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Order } from "../api";
import { formatDate, formatMoney } from "../format";

export function OrderTable({ orders }: { orders: Order[] }): ReactNode {
  return (
    <table>
      <thead>
        <tr>
          <th>Order</th>
          <th>Customer</th>
          <th className="desktop-only">Placed</th>
          <th>Status</th>
          <th className="number">Total</th>
        </tr>
      </thead>
      <tbody>
        {orders.map((order) => (
          <tr key={order.id}>
            <td>
              <Link to={`/orders/${order.id}`}>#{order.id}</Link>
            </td>
            <td>{order.customer}</td>
            <td className="desktop-only muted">{formatDate(order.placedAt)}</td>
            <td>
              <span className={`badge ${order.status}`}>{order.status}</span>
            </td>
            <td className="number">{formatMoney(order.totalCents)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
