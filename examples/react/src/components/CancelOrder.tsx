import { type ReactNode, useId, useRef, useState } from "react";
import { type Order, post } from "../api";

export function CancelOrder({ order, onCancelled }: { order: Order; onCancelled(): void }): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const headingId = useId();
  const [failure, setFailure] = useState<string>();

  async function cancel(): Promise<void> {
    try {
      await post(`/orders/${order.id}/cancel`, { refund: true });
      dialog.current?.close();
      onCancelled();
    } catch (error) {
      setFailure((error as Error).message);
    }
  }

  return (
    <>
      <button className="button danger" onClick={() => dialog.current?.showModal()}>
        Cancel order
      </button>
      <dialog ref={dialog} className="card" aria-labelledby={headingId}>
        <h2 id={headingId}>Cancel order #{order.id}?</h2>
        <p className="muted">{order.customer} gets a full refund. This cannot be undone.</p>
        {failure && (
          <p className="problem" role="alert">
            {failure}
          </p>
        )}
        <div className="actions">
          <button className="button" onClick={() => dialog.current?.close()}>
            Keep order
          </button>
          <button className="button danger" onClick={cancel}>
            Cancel and refund
          </button>
        </div>
      </dialog>
    </>
  );
}
