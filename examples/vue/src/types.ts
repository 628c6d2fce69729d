export interface OrderLine {
  plant: string;
  quantity: number;
  cents: number;
}

export interface Order {
  id: number;
  status: "open" | "shipped" | "cancelled";
  placedAt: string;
  customer: string;
  email: string;
  lines: OrderLine[];
  totalCents: number;
}

export interface Summary {
  latest: Order[];
  openOrders: number;
  plantsSold: number;
  revenueCents: number;
}
