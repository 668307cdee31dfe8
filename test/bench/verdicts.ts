import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { ALLOWED, DENIED } from './inputs.js';
import type { Server } from './servers.js';

/** One request, on a connection of its own. */
export function post(url: string, body: string | Buffer): Promise<{ status: number; answer: string }> {
  const headers = { 'content-type': 'application/json', connection: 'keep-alive' };
  return new Promise((resolve, reject) => {
    const call = request(url, { method: 'POST', headers, agent: false, signal: AbortSignal.timeout(30_000) });
    call.on('response', (response) => {
      text(response)
        .then((answer) => resolve({ status: response.statusCode, answer }), reject)
        .finally(() => call.destroy());
    });
    call.on('error', reject).end(body);
  });
}

/** The messages of policy.yaml and policy.rego. */
const CHECKS = /\b(privileged|hostPath|hostNetwork|limits|memory|registry|latest|label)\b/g;

/** Throws unless the server answers the review as its name says. Returns the checks that it found to fail. */
export async function expectVerdict({ name, url }: Server, review: typeof ALLOWED): Promise<string> {
  const { status, answer } = await post(url, review.text);
  const response = status === 200 ? JSON.parse(answer).response : undefined;
  if (response?.allowed !== review.allowed || response.uid !== JSON.parse(review.text).request.uid) {
    throw new Error(`verdicts differ: ${name} answered ${review.name} with ${status} ${answer}`);
  }
  return [...new Set(response.status?.message.match(CHECKS))].sort().join(', ');
}

/** Throws unless every server allows the one review, and denies the other for the same reasons. */
export async function expectSameVerdicts(servers: Server[]) {
  const reasons: string[] = [];
  for (const server of servers) {
    await expectVerdict(server, ALLOWED);
    reasons.push(await expectVerdict(server, DENIED));
  }
  if (reasons.some((found) => found === '' || found !== reasons[0])) {
    const each = servers.map(({ name }, index) => `${name} for [${reasons[index]}]`);
    throw new Error(`verdicts differ: ${DENIED.name} is denied by ${each.join(', by ')}`);
  }
}
