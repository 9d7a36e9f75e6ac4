import { type DependencyList, useEffect, useState } from "react";
import { backend, type Failure, failureOf } from "../api";
import { usePainted } from "./boot";
import { useView } from "./view";

export interface Reading<T> {
  value?: T;
  failure?: Failure;
}

/** Makes a call whenever its inputs change. The last result stays until the next comes, and a late one is dropped. */
export function useReading<T>(read: () => Promise<T> | undefined, inputs: DependencyList): Reading<T> {
  const [reading, setReading] = useState<Reading<T>>({});
  useEffect(() => {
    let wanted = true;
    const call = read();
    if (!call) setReading({});
    call?.then(
      (value) => wanted && setReading({ value }),
      (error) => wanted && setReading({ failure: failureOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, inputs);
  return reading;
}

export function useProvider(id: string) {
  const painted = usePainted();
  return useReading(() => (painted ? backend.Providers() : undefined), [painted]).value?.find((each) => each.id === id);
}

/** A provider's models, modes and commands. It is read again after Settings, where an account may have changed. */
export function useCatalog(provider: string, folder: string, trusted = false) {
  const [attempt, setAttempt] = useState(0);
  const inSettings = useView((view) => view.dialog?.name === "settings");
  // Reading it starts a CLI, which would compete with the window for the first frame.
  const painted = usePainted();
  const reading = useReading(
    () => (painted ? backend.Catalog(provider, folder).then((catalog) => ({ provider, catalog })) : undefined),
    [painted, provider, folder, trusted, attempt, inSettings],
  );
  const catalog = reading.value?.provider === provider ? reading.value.catalog : undefined;
  const signedOut: Failure | undefined = catalog?.signIn
    ? { code: "UNPROCESSABLE", message: catalog.signIn }
    : undefined;
  return { catalog, problem: reading.failure ?? signedOut, recheck: () => setAttempt(attempt + 1) };
}
