import { LEFT_OUT, type LeftOut, names } from '../admission/left-out.js';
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

/** What the wildcards among these rules would reach, of the resources that they leave out. */
function reachedByWildcard(rules: readonly ResourceRule[]): LeftOut[] {
  return LEFT_OUT.filter((one) =>
    rules.some(
      (rule) => !names(rule, one) && [one.group, '*'].includes(rule.group) && /^\*(\/\*)?$/.test(rule.resource),
    ),
  );
}

/** Match conditions that keep those out, unless a rule names them. */
export function wildcardExclusions(rules: readonly ResourceRule[]): { name: string; expression: string }[] {
  return reachedByWildcard(rules)
    .filter((one) => !rules.some((rule) => names(rule, one)))
    .map(({ group, resource }) => ({
      name: `no-${[resource, group].filter(Boolean).join('.')}`,
      expression: `request.resource.group != '${group}'${resource && ` || request.resource.resource != '${resource}'`}`,
    }));
}

/** Whether the cluster will send something that a wildcard must not see, because another rule names it. */
export function namesWhatWildcardsLeaveOut(rules: readonly ResourceRule[]): boolean {
  return reachedByWildcard(rules).some((one) => rules.some((rule) => names(rule, one)));
}
