// Requests to the server. Each one either succeeds or throws an error whose message can be shown.

const TIMEOUT_MS = 10_000;
const UPLOAD_TIMEOUT_MS = 120_000;

// Pages sit one level below the app's root, so relative addresses also work under a proxy's sub-path.
export const apiUrl = (path) => new URL(`api/${path}`, location.href);

// A GET, or with a body (a file, or anything that JSON can hold) a POST. Returns the reply's JSON.
export async function call(path, body) {
  const isFile = body instanceof Blob;
  const request = body && {
    method: "POST",
    body: isFile ? body : JSON.stringify(body),
    headers: { "content-type": isFile ? "application/octet-stream" : "application/json" },
  };
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), isFile ? UPLOAD_TIMEOUT_MS : TIMEOUT_MS);
  const response = await fetch(apiUrl(path), { ...request, signal: timeout.signal }).catch(() => null);
  const reply = await response?.json().catch(() => null);
  clearTimeout(timer);
  if (response?.ok && reply) return reply;
  throw new Error(
    reply?.error ?? (timeout.signal.aborted ? "DigitLab is not answering" : "DigitLab cannot be reached"),
  );
}

// Nobody can guess it. (`crypto.randomUUID` needs HTTPS, which a classroom lacks.)
export function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
