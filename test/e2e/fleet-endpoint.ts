import { once } from 'node:events';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { startLambda, urlEvent } from '../infra/hosts.js';
import { folderWith } from '../usher.js';
import { selfSigned } from './processes.js';

/** Stands in for a function URL: HTTPS in, an event to whichever Lambda bundle was deployed last. */
export async function startFunctionUrl() {
  const tls = selfSigned(folderWith());
  const versions = [];
  const statuses: number[] = [];
  const server = createServer(tls, async (request, response) => {
    const event = urlEvent(request.method, request.url, { headers: request.headers, body: await text(request) });
    const tooLarge = Buffer.byteLength(JSON.stringify(event)) > 6 * 1024 * 1024;
    const { statusCode, headers, body } = tooLarge ? { statusCode: 413 } : await versions.at(-1).invoke(event);
    statuses.push(statusCode);
    response.writeHead(statusCode, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  async function pause() {
    server.close().closeAllConnections();
    await once(server, 'close');
  }
  return {
    url: `https://127.0.0.1:${port}`,
    caFile: tls.certFile,
    statuses,
    deploy: async (file: string) => versions.push(await startLambda(file)),
    log: () => versions.flatMap((version) => version.log().split('\n').slice(0, -1)).map((line) => JSON.parse(line)),
    pause,
    async stop() {
      if (server.listening) await pause();
      await Promise.all(versions.map((version) => version.stop()));
    },
  };
}
