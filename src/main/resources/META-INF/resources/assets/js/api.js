/** The service answered, and the answer was no. */
export class Refusal extends Error {
  /** @param {number} status */
  constructor(status) {
    super(`The service answered ${status}`);
    this.status = status;
  }
}

/**
 * @param {string | undefined} address
 * @returns {Promise<any>}
 */
export async function getJson(address) {
  const response = await fetch(String(address), { headers: { Accept: "application/json" } });
  if (!response.ok) {
    throw new Refusal(response.status);
  }
  return response.json();
}
