import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { Miniflare } from 'miniflare';
import { parse } from 'yaml';
import { CHECKOUT, folderWith, usher } from '../usher.js';

export const WRANGLER = parse(
  readFileSync(join(CHECKOUT, 'infra/cloudflare/wrangler.jsonc'), 'utf8').replace(/^\s*\/\/.*/gm, ''),
);

export function identity(kind: 'Cluster' | 'Client', name: string, tokens: string[], labels = {}) {
  const hashes = tokens.map((token) => ({ sha256: createHash('sha256').update(token).digest('hex') }));
  return { apiVersion: 'usher/v1', kind, metadata: { name, labels }, spec: { tokens: hashes } };
}

/** Runs `usher bundle`, and returns the file, which is alone in a folder with no node_modules above it. */
export async function bundle(target: 'lambda' | 'edge', args: string[], options = {}) {
  const out = folderWith();
  const { code, stderr } = await usher(['bundle', '--target', target, '--out', out, ...args], options);
  if (code !== 0) throw new Error(stderr);
  return join(out, 'index.mjs');
}

/** The event that a function URL makes of a request. */
export function urlEvent(method: string, target: string, { headers = {}, body = '', base64 = false } = {}) {
  const [rawPath, rawQueryString = ''] = target.split('?');
  return {
    version: '2.0',
    routeKey: '$default',
    rawPath,
    rawQueryString,
    headers,
    requestContext: { domainName: 'usher.example.com', requestId: randomUUID(), http: { method, path: rawPath } },
    ...(body && { body: base64 ? Buffer.from(body).toString('base64') : body }),
    isBase64Encoded: base64,
  };
}

const RUNTIME = `
  const { parentPort, workerData } = require('node:worker_threads');
  import(workerData).then(({ handler }) => {
    parentPort.on('message', ({ event, port }) => handler(JSON.parse(event)).then(
      (result) => port.postMessage({ result: JSON.stringify(result) }),
      (error) => port.postMessage({ error }),
    ));
    parentPort.postMessage('ready');
  });`;

/** Runs a Lambda bundle in a thread. As on Lambda, events and results cross as JSON, and standard output is the log. */
export async function startLambda(file: string) {
  const env = { AWS_LAMBDA_FUNCTION_NAME: 'usher-test' };
  const worker = new Worker(RUNTIME, { eval: true, workerData: pathToFileURL(file).href, stdout: true, env });
  let log = '';
  worker.stdout.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  await once(worker, 'message');
  return {
    log: () => log,
    async invoke(event: unknown) {
      const { port1, port2: port } = new MessageChannel();
      worker.postMessage({ event: JSON.stringify(event), port }, [port]);
      const [{ result, error }] = await once(port1, 'message');
      port1.close();
      if (error) throw error;
      return JSON.parse(result);
    },
    stop: () => worker.terminate(),
  };
}

/** Runs an edge bundle in workerd, set up as infra/cloudflare sets it up. */
export async function startWorkerd(file: string) {
  let log = '';
  const miniflare = new Miniflare({
    modules: [{ type: 'ESModule', path: 'index.mjs', contents: readFileSync(file, 'utf8') }],
    compatibilityDate: WRANGLER.compatibility_date,
    compatibilityFlags: WRANGLER.compatibility_flags,
    host: '127.0.0.1',
    cf: false,
    handleRuntimeStdio(stdout, stderr) {
      stdout.on('data', (text) => {
        log += text;
      });
      stderr.pipe(process.stderr);
    },
  });
  return { url: (await miniflare.ready).origin, log: () => log, stop: () => miniflare.dispose() };
}
