import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { InputError, messageOf } from '../../json/input-error.js';
import { inTurns } from './turns.js';

/** The whole of a request must arrive in this time, so a slow sender cannot hold a connection. */
const REQUEST_TIMEOUT_MS = 10_000;

const TIMEOUTS = {
  requestTimeout: REQUEST_TIMEOUT_MS,
  headersTimeout: REQUEST_TIMEOUT_MS,
  connectionsCheckingInterval: 1000,
  // Longer than the 90 s for which Go keeps an idle connection, so that we never close one as it is being reused.
  keepAliveTimeout: 120_000,
};

export interface Address {
  host: string;
  port: number;
  tls: { cert: string; key: string } | undefined;
}

export interface Listening {
  url: string;
  /** Takes no new connection, and resolves once the requests under way are answered. */
  drain(): Promise<void>;
}

export async function listen(app: Hono, { host, port, tls }: Address): Promise<Listening> {
  const server = serverFor(inTurns(getRequestListener(app.fetch)), tls);
  // Also ends a connection whose peer has stopped reading.
  server.setTimeout(TIMEOUTS.keepAliveTimeout);
  await once(server.listen(port, host), 'listening');
  const bound = (server.address() as AddressInfo).port;
  return {
    url: `${tls ? 'https' : 'http'}://${host.includes(':') ? `[${host}]` : host}:${bound}`,
    async drain() {
      server.prependListener('request', (_, response) => response.setHeader('connection', 'close'));
      const sweep = setInterval(() => server.closeIdleConnections(), 50);
      const deadline = setTimeout(() => server.closeAllConnections(), REQUEST_TIMEOUT_MS);
      await once(server.close(), 'close');
      clearInterval(sweep);
      clearTimeout(deadline);
    },
  };
}

function serverFor(listener: RequestListener, tls: Address['tls']): Server {
  if (tls === undefined) return createServer(TIMEOUTS, listener);
  try {
    return createTlsServer({ ...TIMEOUTS, ...tls, handshakeTimeout: REQUEST_TIMEOUT_MS }, listener);
  } catch (error) {
    throw new InputError(`--tls-cert and --tls-key are not a PEM certificate and its key: ${messageOf(error)}`);
  }
}
