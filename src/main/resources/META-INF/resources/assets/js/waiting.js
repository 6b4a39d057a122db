// Follows a diagnosis that has not ended, and reloads the page when it has.
import { getJson, Refusal } from "./api.js";
import { find } from "./dom.js";

const PAUSE_MS = 200;
const RETRY_MS = 3000;

const source = find("#waiting", HTMLElement).dataset.source;
const progress = find("progress", HTMLProgressElement);
const state = find("#waiting-state", HTMLElement);

async function follow() {
  try {
    /** @type {{ status: string, progress?: number }} */
    const diagnosis = await getJson(`${source}?wait=1`);
    if (diagnosis.status === "SUCCEEDED" || diagnosis.status === "FAILED") {
      location.reload();
      return;
    }
    state.textContent = diagnosis.status === "QUEUED" ? "Waiting to start." : "Reading the log.";
    if (diagnosis.progress) {
      progress.value = diagnosis.progress;
    }
    setTimeout(follow, PAUSE_MS);
  } catch (failure) {
    if (failure instanceof Refusal && [401, 403, 404].includes(failure.status)) {
      location.reload();
      return;
    }
    state.textContent = "The service does not answer. The log is safe, and this page keeps trying.";
    setTimeout(follow, RETRY_MS);
  }
}

follow();
