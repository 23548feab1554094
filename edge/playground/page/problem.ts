// The message at the top of the page, which stays in view, and the form that asks for a key.

import { Refused, UNAUTHORISED } from "./api.ts";
import { byId } from "./dom.ts";

const UNREACHED = "The worker could not be reached. Check your connection, and try again.";
const CUT_OFF = "The connection was lost before the text was finished. What had arrived is still shown.";

/** The same request would only be refused again. */
const isLasting = (status: number): boolean => [400, UNAUTHORISED, 413, 422].includes(status);

function show(message: string, retry?: () => void): void {
  byId("problem").hidden = message === "";
  byId("message").textContent = message;
  byId("retry").hidden = !retry;
  byId("retry").onclick = retry ?? null;
}

export const clearProblem = (): void => show("");

/** The key's form stays open until a key has been accepted. */
export function report(error: unknown, retry: () => void, midStream = false): void {
  if (error instanceof Refused) show(error.message, isLasting(error.status) ? undefined : retry);
  else show(midStream ? CUT_OFF : UNREACHED, retry);
  if (!(error instanceof Refused && error.status === UNAUTHORISED)) return;
  byId("unlock").hidden = false;
  byId("key").focus();
  byId<HTMLInputElement>("key").select();
}
