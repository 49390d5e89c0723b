import type { ComponentType } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { Empty } from "../ui/Empty";
import type { Load } from "./features";

/** A component that is fetched when first shown. If it fails, the rest of the app goes on. */
export function Lazy({ load }: { load: Load }) {
  const [loaded, setLoaded] = useState<{ default: ComponentType } | "failed">();
  const [error] = useErrorBoundary(console.error);
  useEffect(() => {
    load().then(setLoaded, () => setLoaded("failed"));
  }, [load]);

  if (error || loaded === "failed") {
    return (
      <Empty title="This could not be shown">
        <p>Check that Deskhand is still running.</p>
        <button type="button" onClick={() => location.reload()}>
          Reload
        </button>
      </Empty>
    );
  }
  return loaded ? <loaded.default /> : null;
}
