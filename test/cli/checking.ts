import { stringifyManifests } from '../../lib/manifests/write.js';
import { folderWith, usher } from '../usher.js';

export const yaml = (...objects) => stringifyManifests(objects);

/** With no `metadata`, the selector's label is on line 8. */
export function deployment(app = 'web', metadata = {}) {
  const template = { metadata: { labels: { app } }, spec: { containers: [{ name: 'app', image: 'web:1' }] } };
  const spec = { selector: { matchLabels: { app } }, template };
  return { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'web', ...metadata }, spec };
}

export function object(kind, metadata, rest = {}, apiVersion = 'v1') {
  return { apiVersion, kind, metadata: typeof metadata === 'string' ? { name: metadata } : metadata, ...rest };
}

export const policy = (kind, name, spec) => object(kind, name, { spec }, 'usher/v1');

/** A ValidatingAdmissionPolicy for every kind, and its binding. */
export function rule(name, validation, { action = 'Deny', operations = ['*'] } = {}) {
  const apiVersion = 'admissionregistration.k8s.io/v1';
  const resourceRules = [{ apiGroups: ['*'], apiVersions: ['*'], resources: ['*'], operations }];
  return [
    object(
      'ValidatingAdmissionPolicy',
      name,
      { spec: { matchConstraints: { resourceRules }, validations: [validation] } },
      apiVersion,
    ),
    object(
      'ValidatingAdmissionPolicyBinding',
      name,
      { spec: { policyName: name, validationActions: [action] } },
      apiVersion,
    ),
  ];
}

export function review(oldObject, newObject, request = {}) {
  const kind = { group: 'apps', version: 'v1', kind: 'Deployment' };
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    request: {
      uid: '1',
      kind,
      operation: 'UPDATE',
      name: 'web',
      namespace: 'shop',
      object: newObject,
      oldObject,
      ...request,
    },
  };
}

/** Runs a command line in a folder that holds `files`. */
export function usherIn(files, args, { env = {}, ...options } = {}) {
  const plain = { FORCE_COLOR: '', NO_COLOR: '', GITHUB_WORKSPACE: '', ...env };
  const cwd = typeof files === 'string' ? files : folderWith(files);
  return usher(typeof args === 'string' ? args.split(' ') : args, { cwd, env: plain, ...options });
}

export async function checkAsJson(files, args, options = {}) {
  const { code, stdout, stderr } = await usherIn(files, `check ${args} --format json`, options);
  if (code === 2) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

/** `UPDATE default/web denied`, for each result. */
export function verdicts({ results }) {
  return results.map(
    ({ operation, namespace, name, allowed }) => `${operation} ${namespace}/${name} ${allowed ? 'allowed' : 'denied'}`,
  );
}
