// Talking to the server: requests, jobs, and the live feed of the toy.

const RETRY_MS = 1500;
const NO_CONNECTION = "Cannot reach the toy. Your drawing is safe.";

/** What is known now. `status` is null while the toy is stopped, and `shelf` until it has come. */
export const state = { hello: null, shelf: null, status: null, connected: null };

const news = new EventTarget();

/** Topics: status, frame, event, shelf, connected and unpaired. */
export function on(topic, listener) {
  news.addEventListener(topic, (event) => listener(event.detail));
}

function tell(topic, detail) {
  news.dispatchEvent(new CustomEvent(topic, { detail }));
}

async function send(path, body, signal) {
  const payload = body instanceof Blob ? body : JSON.stringify(body);
  const method = body === undefined ? "GET" : "POST";
  const response = await fetch(`api/${path}`, { method, body: payload, signal }).catch(offline);
  if (response.ok) return response;
  if (response.status === 401) tell("unpaired");
  const answer = await response.json().catch(() => ({}));
  throw new Error(answer.error ?? `The toy said no (${response.status}).`);
}

function offline(error) {
  throw error.name === "AbortError" ? error : new Error(NO_CONNECTION);
}

/** A GET, or a POST if there is a body. Throws an Error whose message is for the player. */
export async function ask(path, body) {
  return (await send(path, body)).json();
}

export const command = (verb, value) => ask("command", { verb, value });

/** An import or a proof. Aborting the signal cancels it. */
export async function job(path, body, signal, onProgress) {
  const response = await send(path, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (;;) {
    const { value, done } = await reader.read().catch(offline);
    if (done) throw new Error(NO_CONNECTION);
    const lines = (unread + value).split("\n");
    unread = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (message.error) throw new Error(message.error);
      if (message.result) return message.result;
      onProgress?.(message.progress);
    }
  }
}

let shelfRequests = 0;

export async function loadShelf() {
  const request = ++shelfRequests;
  const shelf = await ask("shelf");
  if (request !== shelfRequests) return; // a newer answer is on its way
  state.shelf = shelf;
  tell("shelf");
}

let socket = null;

export function steer(right, down) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify([right, down]));
}

/** A hidden page lets go of the feed, so that the toy draws for nobody and the server can end. */
export function goLive() {
  document.addEventListener("visibilitychange", () => (document.hidden ? socket?.close() : open()));
  open();
}

function open() {
  if (socket || document.hidden) return;
  socket = new WebSocket(`ws://${location.host}/api/live`);
  socket.addEventListener("message", (event) => hear(JSON.parse(event.data)));
  socket.addEventListener("close", () => {
    socket = null;
    state.connected = false;
    state.status = null;
    tell("status");
    setTimeout(reopen, RETRY_MS);
  });
}

/** A WebSocket is never told why it was refused, so a request first finds out if we are paired. */
function reopen() {
  if (!document.hidden) ask("hello").then(open, () => setTimeout(reopen, RETRY_MS));
}

function hear(message) {
  const isNew = !state.connected;
  state.connected = true;
  if ("status" in message) {
    state.status = message.status;
    tell("status");
  }
  if (isNew) tell("connected");
  if (isNew || message.changed) loadShelf().catch(() => {}); // the next change asks again
  if (message.frame && state.status) {
    tell(
      "frame",
      Uint8Array.from(atob(message.frame), (byte) => byte.charCodeAt(0)),
    );
  }
  for (const [kind, value] of message.events ?? []) tell("event", { kind, value });
}
