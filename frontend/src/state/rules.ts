import { create } from "zustand";
import type { api } from "../api";

/** The backend's limits and defaults. Filled before anything that reads them is shown, and never changed. */
const useRules = create(() => ({}) as api.Rules);

export const rules = useRules.getState;
export const receiveRules = (received: api.Rules) => useRules.setState(received);
