import { type ReactNode, type SyntheticEvent, useEffect, useState } from "react";
import { Field } from "../components/Field";
import { Page } from "../components/Page";

const STORAGE_KEY = "fernery.settings";
const TOAST_MS = 4000;
const DEFAULTS = { signature: "The Fernery team", dailyDigest: true };

const readSettings = (): typeof DEFAULTS => JSON.parse(localStorage.getItem(STORAGE_KEY) ?? "null") ?? DEFAULTS;

export function Settings(): ReactNode {
  const [settings, setSettings] = useState(readSettings);
  const [showsToast, setShowsToast] = useState(false);

  useEffect(() => {
    if (!showsToast) return undefined;
    const timer = setTimeout(() => setShowsToast(false), TOAST_MS);
    return () => clearTimeout(timer);
  }, [showsToast]);

  function save(event: SyntheticEvent): void {
    event.preventDefault();
    localStorage.setItem(STORAGE_KEY, JSON.stringify(settings));
    setShowsToast(true);
  }

  return (
    <Page title="Settings" subtitle="Kept in this browser">
      <form className="card" onSubmit={save}>
        <Field
          label="Email signature"
          maxLength={60}
          value={settings.signature}
          onChange={(event) => setSettings({ ...settings, signature: event.target.value })}
        />
        <label className="choice">
          <input
            type="checkbox"
            checked={settings.dailyDigest}
            onChange={(event) => setSettings({ ...settings, dailyDigest: event.target.checked })}
          />
          Send me a daily digest
        </label>
        <div className="actions">
          <button className="button primary">Save</button>
        </div>
      </form>
      {showsToast && (
        <p className="toast" role="status">
          Settings saved
        </p>
      )}
    </Page>
  );
}
