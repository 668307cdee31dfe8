import { join } from 'node:path';
import { run } from '../e2e/processes.js';
import { condaBin } from '../e2e/programs.js';
import { type ALLOWED, benchFile } from './inputs.js';
import { interleave } from './rounds.js';
import type { Server } from './servers.js';

export const CONNECTIONS = 16;
const WARM_UP_REQUESTS = 10_000;

type Review = typeof ALLOWED;

/** Posts the review as fast as the server answers. Any error is fatal, as refusing is quicker than judging. */
export async function load(server: Server, review: Review, seconds: number) {
  const wrk = join(condaBin('wrk', ['wrk']), 'wrk');
  const shape = ['--threads=1', `--connections=${CONNECTIONS}`, `--duration=${seconds}s`, '--timeout=2s'];
  const args = [...shape, '--script', benchFile('post.lua'), server.url, '--', review.file];
  const { code, stdout, stderr } = await run(wrk, args, { timeout: (seconds + 30) * 1000 });
  server.discardLog();
  if (code !== 0) throw new Error(`wrk failed on ${server.name}: ${stderr}${stdout}`);
  const { requests, microseconds, p99, refused, socketErrors } = JSON.parse(stdout.trimEnd().split('\n').at(-1));
  if (requests === 0 || refused > 0 || socketErrors > 0) {
    throw new Error(`${server.name}: ${requests} answers, ${refused} of them not 2xx, ${socketErrors} socket errors`);
  }
  return { requests, rate: requests / (microseconds / 1e6), p99: p99 / 1000 };
}

/** Node's compiler goes by calls, not by time. Gives up after ten seconds. */
async function warmUp(servers: Server[], review: Review) {
  for (const server of servers) {
    for (let seconds = 0, requests = 0; seconds < 10 && requests < WARM_UP_REQUESTS; seconds++) {
      requests += (await load(server, review, 1)).requests;
    }
  }
}

/** For each server, by round: requests a second, and the p99 in milliseconds. */
export async function loadInTurns(servers: Server[], review: Review, rounds: number, quick: boolean) {
  if (!quick) await warmUp(servers, review);
  const samples = await interleave(quick ? 1 : rounds, servers, (server) => load(server, review, 1));
  return samples.map((side, index) => ({
    name: servers[index].name,
    rates: side.map(({ rate }) => rate),
    p99s: side.map(({ p99 }) => p99),
  }));
}
