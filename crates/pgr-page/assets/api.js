// Calls the server, and asks for its token if it wants one.

/** @type {Promise<boolean> | null} */
let askingForToken = null;

/** Resolves to whether a token was given. It is kept for this tab only, and never put in an address. */
function askForToken() {
  askingForToken ??= new Promise((resolve) => {
    const [dialog, field] = [byId("token-dialog", HTMLDialogElement), byId("token", HTMLInputElement)];
    byId("token-refused", HTMLElement).hidden = sessionStorage.getItem("token") === null;
    const closed = () => {
      const isGiven = dialog.returnValue === "given";
      if (isGiven) sessionStorage.setItem("token", field.value.trim());
      [field.value, dialog.returnValue, askingForToken] = ["", "", null];
      resolve(isGiven);
    };
    dialog.addEventListener("close", closed, { once: true });
    dialog.showModal();
  });
  return askingForToken;
}

/**
 * Gives the reply, or throws the server's message.
 * @template T
 * @param {string} route
 * @param {{body?: object, signal?: AbortSignal}} options
 * @returns {Promise<T>}
 */
async function call(route, { body, signal } = {}) {
  const headers = new Headers({ "Content-Type": "application/json" });
  const token = sessionStorage.getItem("token");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const request = { method: body ? "POST" : "GET", body: JSON.stringify(body), headers, signal };
  const response = await fetch(`v1/${route}`, request).catch(() => {
    throw new Error("The server did not answer. Is pgr serve still running?");
  });
  if (response.status === 401 && (await askForToken())) return call(route, { body, signal });
  const reply = await response.json().catch(() => null);
  if (!response.ok || !reply) throw new Error(reply?.error ?? `The server answered ${response.status}.`);
  return reply;
}
