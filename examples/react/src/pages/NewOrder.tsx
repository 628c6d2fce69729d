import { type ChangeEvent, type ReactNode, type SyntheticEvent, useState } from "react";
import { Link, useNavigate } from "react-router";
import { type Order, post } from "../api";
import { Field } from "../components/Field";
import { Page } from "../components/Page";

const BLANK = { customer: "", email: "", plant: "", quantity: "1" };
type Draft = typeof BLANK;

function validate({ customer, email, plant, quantity }: Draft): Partial<Draft> {
  return {
    ...(!customer.trim() && { customer: "Enter the customer’s name." }),
    ...(!/^\S+@\S+\.\S+$/.test(email) && { email: "Enter an address such as ada@example.com." }),
    ...(!plant.trim() && { plant: "Enter a plant." }),
    ...(!(Number(quantity) >= 1 && Number(quantity) <= 20) && { quantity: "Order between 1 and 20." }),
  };
}

export function NewOrder(): ReactNode {
  const navigate = useNavigate();
  const [draft, setDraft] = useState(BLANK);
  const [wasSubmitted, setWasSubmitted] = useState(false);
  const [isSending, setIsSending] = useState(false);
  const [failure, setFailure] = useState<string>();
  const problems = validate(draft);

  const bind = (name: keyof Draft) => ({
    value: draft[name],
    problem: wasSubmitted ? problems[name] : undefined,
    onChange: (event: ChangeEvent<HTMLInputElement>) => setDraft({ ...draft, [name]: event.target.value }),
  });

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    setWasSubmitted(true);
    if (isSending || Object.keys(problems).length > 0) return;
    setIsSending(true);
    try {
      const order = await post<Order>("/orders", { ...draft, quantity: Number(draft.quantity) });
      await navigate(`/orders/${order.id}`);
    } catch (error) {
      setFailure((error as Error).message);
      setIsSending(false);
    }
  }

  return (
    <Page title="New order" subtitle="For a customer on the phone or at the counter">
      <form className="card" noValidate onSubmit={submit}>
        <Field label="Customer" autoComplete="name" required {...bind("customer")} />
        <Field label="Email" type="email" autoComplete="email" required {...bind("email")} />
        <Field label="Plant" required {...bind("plant")} />
        <Field label="Quantity" type="number" min={1} max={20} required {...bind("quantity")} />
        {failure && (
          <p className="problem" role="alert">
            {failure}
          </p>
        )}
        <div className="actions">
          <Link className="button" to="/orders">
            Discard
          </Link>
          <button className="button primary" aria-disabled={isSending}>
            Place order
          </button>
        </div>
      </form>
    </Page>
  );
}
