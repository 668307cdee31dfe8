import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';

/**
 * Holds each request until the event loop has read all that arrived with it, and then starts them together. By then
 * a small body is there whole and needs no stream, and each step runs for several requests while its code is hot.
 */
export function inTurns(listener: RequestListener): RequestListener {
  let waiting: [IncomingMessage, ServerResponse][] = [];
  function startAll(): void {
    const turn = waiting;
    waiting = [];
    for (const [request, response] of turn) {
      // @hono/node-server takes `rawBody` for a body that has already been read.
      if (request.complete && request.readableLength > 0) Object.assign(request, { rawBody: request.read() });
      listener(request, response);
    }
  }
  return (request, response) => {
    if (waiting.push([request, response]) === 1) setImmediate(startAll);
  };
}
