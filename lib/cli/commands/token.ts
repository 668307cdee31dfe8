import { randomBytes } from 'node:crypto';
import { type Command, InvalidArgumentError } from 'commander';
import { loadPolicies } from '../../config/load.js';
import { sha256Hex } from '../../json/digest.js';
import { InputError } from '../../json/input-error.js';
import { stringifyManifests } from '../../manifests/write.js';
import { note } from '../terminal.js';

interface TokenOptions {
  client?: boolean;
  label?: [string, string][];
  expires?: string;
}

export function addToken(program: Command): void {
  program
    .command('token')
    .description('make a token: its document goes to standard output, and the token itself to standard error')
    .argument('<name>', 'the name of the cluster, or of the client')
    .option('--client', 'make a Client, whose token opens every route, instead of a Cluster')
    .option('--label <key=value>', 'a label for clusterSelector; repeatable', addLabel)
    .option('--expires <time>', 'when the token lapses, as 2027-01-31 or 2027-01-31T12:00:00Z')
    .action(makeToken);
}

function addLabel(text: string, earlier: [string, string][] = []): [string, string][] {
  const [key, value, ...rest] = text.split('=');
  if (key === undefined || value === undefined || rest.length > 0)
    throw new InvalidArgumentError('Write it as key=value.');
  return [...earlier, [key, value]];
}

function makeToken(name: string, { client, label, expires }: TokenOptions): void {
  // Cloudflare hides a part of a URL that looks like base64 from its logs. The prefix lets a scanner find a leaked one.
  const token = `usher_${randomBytes(32).toString('base64url')}`;
  const document = {
    apiVersion: 'usher/v1',
    kind: client ? 'Client' : 'Cluster',
    metadata: { name, ...(label && { labels: Object.fromEntries(label) }) },
    spec: { tokens: [{ sha256: sha256Hex(token), ...(expires !== undefined && { expires }) }] },
  };
  // Refuses a bad name, label or time now, and not at the next deploy.
  loadPolicies([document]);
  if (expires !== undefined && Date.parse(expires) <= Date.now())
    throw new InputError(`--expires ${expires} is in the past`);
  // Apart from the document, so that redirecting that into the policy folder cannot commit the token.
  note('the token below, for USHER_TOKEN, is shown once; the document holds only its hash');
  process.stderr.write(`${token}\n`);
  process.stdout.write(stringifyManifests([document]));
}
