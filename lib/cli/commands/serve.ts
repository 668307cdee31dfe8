import { BlockList, isIP } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { type Command, InvalidArgumentError } from 'commander';
import { createApp } from '../../http/app.js';
import { InputError } from '../../json/input-error.js';
import { readText } from '../files.js';
import type { Invocation } from '../invocation.js';
import { policiesOption, readPolicies } from '../policy-files.js';
import { createLog } from '../server/log.js';
import { createMetrics } from '../server/metrics.js';
import { listen } from '../server/node-server.js';
import { note } from '../terminal.js';

interface ServeOptions {
  policies?: string[];
  port: number;
  host: string;
  tlsCert?: string;
  tlsKey?: string;
  allowAnonymous?: boolean;
}

export function addServe(program: Command, invocation: Invocation): void {
  program
    .command('serve')
    .description('answer over HTTP or HTTPS, with one JSON line on standard output for each decision')
    .addOption(policiesOption())
    .option('--port <number>', 'the port; 0 picks a free one', parsePort, 8080)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--tls-cert <file>', 'a PEM certificate, with its chain')
    .option('--tls-key <file>', 'its PEM private key')
    .option('--allow-anonymous', 'serve beyond loopback although no Cluster or Client is loaded')
    .action((options: ServeOptions) => serve(options, invocation));
}

async function serve(
  { policies: sources, port, host, tlsCert, tlsKey, allowAnonymous }: ServeOptions,
  invocation: Invocation,
): Promise<void> {
  if ((tlsCert ?? tlsKey) !== undefined && !(tlsCert && tlsKey))
    throw new InputError('--tls-cert and --tls-key go together, and each names a file');
  // Left alone, V8 lets the heap grow to four times what is live before it collects, and requests leave nothing live.
  setFlagsFromString('--heap-growing-percent=30');
  const policies = readPolicies(sources, invocation);
  if (policies.anonymous && !allowAnonymous && !isLoopback(host)) {
    throw new InputError(
      `no Cluster or Client is loaded, so anyone who can reach ${host} could ask; add one with \`usher token\`, or pass --allow-anonymous`,
    );
  }
  const metrics = await createMetrics(policies.digest);
  const log = createLog((entries) => {
    process.stdout.write(entries.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
    for (const entry of entries) metrics.record(entry);
  });
  const app = createApp(policies, {
    log: log.add,
    metrics() {
      log.flush();
      return metrics.render();
    },
  });
  const tls = tlsCert && tlsKey ? { cert: readText(tlsCert), key: readText(tlsKey) } : undefined;
  const server = await listen(app, { host, port, tls });
  const stopped = new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
  note(`serving ${policies.listed.length} policies (${policies.digest}) on ${server.url}`);
  await stopped;
  await server.drain();
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) < 65_536) return Number(text);
  throw new InvalidArgumentError('A port is a number from 0 to 65535.');
}

export function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return host === 'localhost' || (isIP(host) !== 0 && loopback.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'));
}
