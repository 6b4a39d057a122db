// The home page's upload: chosen or dropped files go to the API, and the browser goes on to the report.
import { find } from "./dom.js";
import { droppedParts } from "./dropped.js";
import { bytes } from "./units.js";

const zone = find("#upload", HTMLElement);
const sending = find("#sending", HTMLElement);
const progress = find("progress", HTMLProgressElement, sending);
const state = find("#sending-state", HTMLElement);
const refusal = find("#refusal", HTMLElement);

/** Not fetch, which does not tell how much has been sent. */
const request = new XMLHttpRequest();
request.upload.addEventListener("progress", ({ loaded, total }) => {
  progress.value = loaded / total;
  state.textContent = loaded < total ? `Sent ${bytes(loaded)} of ${bytes(total)}.` : "Sent. Diagnosing.";
});
request.addEventListener("load", () => {
  if (request.status < 300 && request.response?.id) {
    location.assign(`/diagnoses/${request.response.id}`);
  } else if (request.status === 401) {
    location.reload();
  } else {
    refuse(request.response?.detail ?? `The upload was refused with HTTP ${request.status}, probably by a proxy.`);
  }
});
request.addEventListener("error", () => refuse("The upload broke off. Check the connection, and try again."));
request.addEventListener("loadend", () => (sending.hidden = true));

/** @param {string} why */
function refuse(why) {
  refusal.textContent = why;
  refusal.hidden = false;
}

/** @param {import("./dropped.js").Part[]} parts */
function send(parts) {
  if (parts.length === 0) {
    refuse("There was no file in that.");
    return;
  }
  const body = new FormData();
  parts.forEach(({ path, file }) => body.append("file", file, path));
  // Most logs are diagnosed within the wait, and skip the page that shows progress.
  const query = new URLSearchParams({ wait: "1" });
  const pipeline = find("#upload-pipeline", HTMLInputElement).value.trim();
  if (pipeline) {
    query.set("pipeline", pipeline);
  }
  request.open("POST", `/api/v1/diagnoses?${query}`);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  refusal.hidden = true;
  sending.hidden = false;
  progress.value = 0;
  state.textContent = "Sending.";
  request.send(body);
}

find("#cancel", HTMLElement).addEventListener("click", () => request.abort());

for (const id of ["files", "folder"]) {
  const input = find(`#${id}`, HTMLInputElement);
  find(`[data-opens=${id}]`, HTMLElement).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    send([...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
    input.value = "";
  });
}

// The whole window takes a drop, since a near miss would make the browser open the file.
addEventListener("dragover", (event) => {
  if (event.dataTransfer?.types.includes("Files")) {
    event.preventDefault();
    zone.classList.add("over");
  }
});
addEventListener("dragleave", () => zone.classList.remove("over"));
addEventListener("drop", (event) => {
  if (event.dataTransfer?.types.includes("Files")) {
    event.preventDefault();
    zone.classList.remove("over");
    droppedParts(event.dataTransfer).then(send, () => refuse("The browser could not read those files."));
  }
});
