import { readdirSync, readFileSync } from 'node:fs';
import { loadPolicies } from '../../../lib/config/load.js';
import { parseManifests } from '../../../lib/manifests/parse.js';
import { answerReview } from '../../../lib/review/answer.js';
import { kindOf } from '../../../lib/schema/kind.js';

export function packDocuments(name: string) {
  const folder = new URL(`../../../lib/packs/${name}/`, import.meta.url);
  const files = readdirSync(folder).filter((file) => file.endsWith('.yaml'));
  return files.flatMap((file) => parseManifests(readFileSync(new URL(file, folder), 'utf8')));
}

export const BASELINE = packDocuments('pod-security-baseline');
export const RESTRICTED = [...BASELINE, ...packDocuments('pod-security-restricted')];
export const LEVELS = { baseline: loadPolicies(BASELINE), restricted: loadPolicies(RESTRICTED) };

const WORKLOADS = {
  PodTemplate: 'v1',
  ReplicationController: 'v1',
  ReplicaSet: 'apps/v1',
  Deployment: 'apps/v1',
  StatefulSet: 'apps/v1',
  DaemonSet: 'apps/v1',
  Job: 'batch/v1',
  CronJob: 'batch/v1',
};

export const POD_KINDS = ['Pod', ...Object.keys(WORKLOADS)];

/** An object of `kind` that runs this pod. */
export function wrapped(kind: string, { metadata: { name = 'a', ...metadata } = {}, spec }) {
  if (kind === 'Pod') return { apiVersion: 'v1', kind, metadata: { name, ...metadata }, spec };
  const holder = { template: { metadata, spec } };
  const body = { PodTemplate: holder, CronJob: { spec: { jobTemplate: { spec: holder } } } }[kind] ?? { spec: holder };
  return { apiVersion: WORKLOADS[kind], kind, metadata: { name }, ...body };
}

/** The answer to a validating review of a write, with the findings behind it. */
export function reviewed(policies, object, oldObject?, subResource?: string) {
  const operation = oldObject ? 'UPDATE' : 'CREATE';
  const request = { uid: '1', kind: kindOf(object), namespace: 'default', operation, subResource, object, oldObject };
  const body = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', request };
  const { review, answer } = answerReview(policies, body, 'validate', { now: 0 });
  return { allowed: review.response.allowed, findings: answer.findings, skipped: answer.skipped };
}
