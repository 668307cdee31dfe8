import { type CheckedPolicies, compilePolicies } from '../lib/config/compile.js';
import { createApp } from '../lib/http/app.js';

/** `usher bundle` calls this with the policies, and exports the result as the default. */
export function start(checked: CheckedPolicies): { fetch(request: Request): Response | Promise<Response> } {
  const app = createApp(compilePolicies(checked), { log: (entry) => console.log(JSON.stringify(entry)) });
  return { fetch: (request) => app.fetch(request) };
}
