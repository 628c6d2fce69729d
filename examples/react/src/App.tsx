import type { ReactNode } from "react";
import { NavLink, Route, Routes } from "react-router";
import { NewOrder } from "./pages/NewOrder";
import { OrderDetail } from "./pages/OrderDetail";
import { Orders } from "./pages/Orders";
import { Overview } from "./pages/Overview";
import { Settings } from "./pages/Settings";

export function App(): ReactNode {
  return (
    <>
      <header className="top-bar">
        <span className="brand">Fernery</span>
        <nav aria-label="Main">
          <NavLink to="/" end>
            Overview
          </NavLink>
          <NavLink to="/orders" end>
            Orders
          </NavLink>
          <NavLink to="/settings">Settings</NavLink>
        </nav>
      </header>
      <main>
        <Routes>
          <Route index element={<Overview />} />
          <Route path="orders" element={<Orders />} />
          <Route path="orders/:id" element={<OrderDetail />} />
          <Route path="new-order" element={<NewOrder />} />
          <Route path="settings" element={<Settings />} />
        </Routes>
      </main>
    </>
  );
}
