import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';
import { run } from '../e2e/processes.js';
import { CHECKOUT, folderWith } from '../usher.js';

export const OSLS = join(CHECKOUT, 'node_modules/serverless/bin/serverless.js');

/** All that an AWS tool is told: nothing of the real environment, dummy credentials, and one loopback endpoint. */
export function awsEnvironment(endpoint: string) {
  return {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: folderWith(),
    NODE_OPTIONS: `--require ${JSON.stringify(join(CHECKOUT, 'test/infra/loopback-only.cjs'))}`,
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_REGION: 'us-east-1',
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ENDPOINT_URL: endpoint,
    SLS_TELEMETRY_DISABLED: '1',
    SLS_NOTIFICATIONS_MODE: 'off',
    SLS_AWS_MONITORING_FREQUENCY: '100',
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
}

/** The same, for an AWS SDK in this process. */
export function stubAwsEnvironment(endpoint: string) {
  for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(awsEnvironment(endpoint)))
    if (name.startsWith('AWS_')) vi.stubEnv(name, value);
  for (const name of ['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE']) vi.stubEnv(name, join(folderWith(), 'none'));
}

/** A user's folder, with Usher and the deployment tools installed. */
export function installedProject(files = {}) {
  const folder = folderWith(files);
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  const links = {
    'kube-usher': CHECKOUT,
    'serverless-offline': join(CHECKOUT, 'node_modules/serverless-offline'),
    '.bin/serverless': OSLS,
    '.bin/usher': join(CHECKOUT, 'dist/cli.js'),
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, 'node_modules', name));
  return folder;
}

/** The same, with the infrastructure that the package ships copied into it. */
export function deployableProject(files = {}) {
  const folder = installedProject(files);
  const shipped = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8')).files;
  for (const path of shipped.filter((name) => /^(serverless|infra)/.test(name))) {
    cpSync(join(CHECKOUT, path), join(folder, path), { recursive: true });
  }
  return folder;
}

export function osls(folder: string, args: string[], endpoint: string) {
  return run(process.execPath, [OSLS, ...args], { cwd: folder, env: awsEnvironment(endpoint) });
}

export function templateFile(folder: string) {
  return join(folder, '.serverless/cloudformation-template-update-stack.json');
}
