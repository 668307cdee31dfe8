import { OPERATIONS, type Operation } from '../admission/request.js';
import type { ResourceRule } from '../admission/scope.js';
import { compareText } from '../json/digest.js';

export interface WebhookRule {
  apiGroups: string[];
  apiVersions: string[];
  resources: string[];
  operations: Operation[];
  scope: string;
}

/** Leases and Events are written all the time. Leader election needs the first, and delegated authorization the last two. */
const LEFT_OUT = [
  { group: 'coordination.k8s.io', resource: 'leases' },
  { group: '', resource: 'events' },
  { group: 'events.k8s.io', resource: 'events' },
  { group: 'authentication.k8s.io', resource: '' },
  { group: 'authorization.k8s.io', resource: '' },
];

/** The same writes in few rules, in a fixed order. */
export function mergeRules(rules: readonly ResourceRule[]): WebhookRule[] {
  const byResource = new Map<string, ResourceRule>();
  for (const rule of rules) {
    const id = [rule.group, rule.version, rule.scope, rule.resource].join(' ');
    const wanted = [...(byResource.get(id)?.operations ?? []), ...rule.operations];
    byResource.set(id, { ...rule, operations: OPERATIONS.filter((operation) => wanted.includes(operation)) });
  }
  const merged = new Map<string, WebhookRule>();
  for (const [, { group, version, resource, operations, scope = '*' }] of [...byResource].sort(([a], [b]) =>
    compareText(a, b),
  )) {
    // The API server refuses a rule that lists a wildcard beside a name that it covers.
    const id = [group, version, scope, operations, resource.includes('*') && resource].join(' ');
    const rule = merged.get(id) ?? {
      apiGroups: [group],
      apiVersions: [version],
      resources: [],
      operations: [...operations],
      scope,
    };
    rule.resources.push(resource);
    merged.set(id, rule);
  }
  return [...merged.values()];
}

/** Match conditions that keep those out of wildcard rules, unless a rule names them. */
export function wildcardExclusions(rules: readonly ResourceRule[]): { name: string; expression: string }[] {
  return LEFT_OUT.flatMap(({ group, resource }) => {
    const covering = rules.filter(
      (rule) => [group, '*'].includes(rule.group) && [resource, '*', '*/*'].includes(rule.resource),
    );
    const named = rules.some((rule) => group !== '' && rule.group === group);
    if (covering.length === 0 || named || covering.some((rule) => rule.resource === resource)) return [];
    const expression = `request.resource.group != '${group}'${resource && ` || request.resource.resource != '${resource}'`}`;
    return [{ name: `no-${[resource, group].filter(Boolean).join('.')}`, expression }];
  });
}
