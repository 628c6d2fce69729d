import { type ReactNode, useEffect } from "react";

interface Props {
  title: string;
  subtitle: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Page({ title, subtitle, action, children }: Props): ReactNode {
  useEffect(() => {
    document.title = `${title} · Fernery`;
  }, [title]);

  return (
    <>
      <div className="page-heading">
        <div>
          <h1>{title}</h1>
          <p className="muted">{subtitle}</p>
        </div>
        {action}
      </div>
      {children}
    </>
  );
}
