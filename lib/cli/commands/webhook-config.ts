import { X509Certificate } from 'node:crypto';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { PolicySet } from '../../admission/policy-set.js';
import type { Cluster } from '../../admission/request.js';
import { sha256Hex } from '../../json/digest.js';
import { InputError } from '../../json/input-error.js';
import type { JsonObject } from '../../json/value.js';
import { stringifyManifests } from '../../manifests/write.js';
import { clusterNamed } from '../../review/check.js';
import { planWebhooks, policiesFor, type WebhookPlan } from '../../review/webhook-plan.js';
import { readText } from '../files.js';
import type { Invocation } from '../invocation.js';
import { policiesOption, readPolicies } from '../policy-files.js';
import { warn } from '../terminal.js';

interface WebhookOptions {
  policies?: string[];
  url: string;
  cluster?: string;
  caFile?: string;
  failurePolicy: 'Fail' | 'Ignore';
  timeout: number;
}

const PHASES = { mutate: 'MutatingWebhookConfiguration', validate: 'ValidatingWebhookConfiguration' } as const;

export function addWebhookConfig(program: Command, invocation: Invocation): void {
  program
    .command('webhook-config')
    .description("print a cluster's webhook configurations, for kubectl apply; the token comes from USHER_TOKEN")
    .addOption(policiesOption())
    .requiredOption('--url <base>', 'where the API server reaches Usher, over HTTPS')
    .option('--cluster <name>', "the Cluster to configure (default: the token's)")
    .option('--ca-file <file>', "the PEM certificate that signs Usher's, if it is not publicly trusted")
    .addOption(
      new Option('--failure-policy <policy>', 'what the cluster does when Usher does not answer')
        .choices(['Fail', 'Ignore'])
        .default('Fail'),
    )
    .option('--timeout <seconds>', 'how long the cluster waits for an answer', parseTimeout, 5)
    .action((options: WebhookOptions) => printConfig(options, invocation));
}

function printConfig(options: WebhookOptions, invocation: Invocation): void {
  const policies = readPolicies(options.policies, invocation);
  const token = process.env.USHER_TOKEN?.trim() || undefined;
  const base = baseUrl(options.url) + (token ? `/t/${encodeURIComponent(token)}` : '');
  const plan = planWebhooks(policiesFor(policies, holderOf(token, options.cluster, policies)));
  const documents = configurations(plan, base, options);

  for (const [kind, plural] of plan.guesses) {
    warn(
      `guessed that the plural of ${kind} is ${plural}; if that is wrong the cluster sends nothing, so add its CRD or a KindSchema`,
    );
  }
  if (options.failurePolicy === 'Ignore') {
    warn(
      'with failurePolicy Ignore, a user can get past every policy with an oversized object, as the call then fails',
    );
  }
  const notice = "This output holds the cluster's token. Do not commit it.";
  if (token) warn(notice);
  process.stdout.write((token ? `# ${notice}\n` : '') + stringifyManifests(documents));
}

/** Both, even when empty, so that applying them removes stale entries. */
function configurations(
  plan: WebhookPlan,
  base: string,
  { caFile, failurePolicy, timeout }: WebhookOptions,
): JsonObject[] {
  const trust: JsonObject = caFile === undefined ? {} : { caBundle: caBundle(caFile) };
  return (['mutate', 'validate'] as const).map((phase) => ({
    apiVersion: 'admissionregistration.k8s.io/v1',
    kind: PHASES[phase],
    metadata: { name: 'usher', annotations: { 'usher/webhook-digest': plan.digest } },
    webhooks: plan[phase].map(({ name, path, ...matching }) => ({
      name,
      clientConfig: { url: base + path, ...trust },
      ...(matching as unknown as JsonObject),
      admissionReviewVersions: ['v1'],
      matchPolicy: 'Equivalent',
      sideEffects: 'None',
      failurePolicy,
      timeoutSeconds: timeout,
      ...(phase === 'mutate' && { reinvocationPolicy: 'IfNeeded' }),
    })),
  }));
}

/** With the wrong token and `failurePolicy: Fail`, the cluster would refuse every write that it sends us. */
function holderOf(token: string | undefined, name: string | undefined, policies: PolicySet): Cluster | undefined {
  const named = clusterNamed(policies, name);
  if (policies.anonymous) {
    if (token) warn('USHER_TOKEN is set, but these policies have no Cluster; give the --policies that are deployed');
    return undefined;
  }
  if (token === undefined) throw new InputError("set USHER_TOKEN to the cluster's token, which `usher token` made");
  const credential = policies.credentials.get(sha256Hex(token));
  if (credential === undefined) throw new InputError('USHER_TOKEN is not the token of any Cluster among the policies');
  if (credential.cluster === undefined) {
    throw new InputError(
      `USHER_TOKEN belongs to Client ${credential.name}; a webhook's URL is shown to users, so use a Cluster's token`,
    );
  }
  if (named && named !== credential.cluster)
    throw new InputError(`USHER_TOKEN belongs to cluster ${credential.name}, not to ${named.name}`);
  if (Date.now() >= credential.lapsesAt)
    throw new InputError(`the token of cluster ${credential.name} in USHER_TOKEN has expired`);
  return credential.cluster;
}

function baseUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== 'https:' || url.search || url.hash || url.username || url.password) {
    throw new InputError(
      '--url must be an https URL with no query, fragment or user, as the API server takes no other',
    );
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** Only the certificates, should the file hold a key too. */
function caBundle(file: string): string {
  const blocks = readText(file).match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [''];
  try {
    return btoa(blocks.map((block) => new X509Certificate(block).toString()).join(''));
  } catch {
    throw new InputError('is not a PEM certificate', { file });
  }
}

function parseTimeout(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 30) return Number(text);
  throw new InvalidArgumentError('The API server takes 1 to 30 seconds.');
}
