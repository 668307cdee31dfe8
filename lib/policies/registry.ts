// Every kind of policy is listed here. The two tables stand apart so that a bundle can leave the checks out.
import type { Compiler } from './document.js';
import type { KindSpec } from './kind-spec.js';
import { compileKupidPolicy } from './kupid/policy.js';
import { clusterPodSchedulingSpec, podSchedulingSpec } from './kupid/spec.js';
import { compileMergePolicy } from './merge/policy.js';
import { mergeSpec } from './merge/spec.js';
import { compileMetadataPolicy } from './metadata/policy.js';
import { metadataSpec } from './metadata/spec.js';
import { compilePodPolicy } from './pod/policy.js';
import { podPolicySpec } from './pod/spec.js';
import { compileSchedulingPolicy } from './scheduling/policy.js';
import { schedulingSpec } from './scheduling/spec.js';
import { compileUpdatePolicy } from './update/policy.js';
import { updateSpec } from './update/spec.js';
import { compileValidatingPolicy } from './validating/policy.js';
import { validatingSpec } from './validating/spec.js';

export const COMPILERS = {
  UpdatePolicy: compileUpdatePolicy,
  MergePolicy: compileMergePolicy,
  SchedulingPolicy: compileSchedulingPolicy,
  MetadataPolicy: compileMetadataPolicy,
  PodPolicy: compilePodPolicy,
  PodSchedulingPolicy: compileKupidPolicy,
  ClusterPodSchedulingPolicy: compileKupidPolicy,
  ValidatingAdmissionPolicy: compileValidatingPolicy,
} satisfies Record<string, Compiler<never>>;

export type PolicyKind = keyof typeof COMPILERS;

export const POLICY_SPECS: Record<PolicyKind, KindSpec> = {
  UpdatePolicy: updateSpec,
  MergePolicy: mergeSpec,
  SchedulingPolicy: schedulingSpec,
  MetadataPolicy: metadataSpec,
  PodPolicy: podPolicySpec,
  PodSchedulingPolicy: podSchedulingSpec,
  ClusterPodSchedulingPolicy: clusterPodSchedulingSpec,
  ValidatingAdmissionPolicy: validatingSpec,
};

export function isPolicyKind(kind: string): kind is PolicyKind {
  return Object.hasOwn(COMPILERS, kind);
}
