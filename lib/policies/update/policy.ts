import type { Policy } from '../../admission/policy.js';
import { isScale, type Request } from '../../admission/request.js';
import { describeChange, shownPath, shownValues } from '../../admission/shown-values.js';
import { fieldAt, type JsonObject, withFieldAt } from '../../json/value.js';
import { withoutBookkeeping } from '../../kube/lifecycle.js';
import type { KindInfo } from '../../schema/kind.js';
import { type PolicyDocument, type Surroundings, withHint } from '../document.js';
import { scopeOf } from '../match/scope.js';
import { type Breach, judge } from './judge.js';
import { constrains, type RuleNode, ruleTree } from './rule-tree.js';
import { ALLOWS } from './rules.js';
import type { UpdateSpec } from './spec.js';

export function compileUpdatePolicy(document: PolicyDocument<UpdateSpec>, { schemas }: Surroundings): Policy[] {
  const { fields, action = 'Deny', failurePolicy = 'Fail', message, retryAfterSeconds } = document.spec;
  const rules = ruleTree(fields);
  const policy: Policy = {
    name: document.name,
    kind: document.kind,
    action,
    failurePolicy,
    scope: scopeOf(document, schemas, {
      reach: (info) => waysToBreak(rules, info).map((subResource) => ({ subResource, operations: ['UPDATE'] })),
    }),
    validate({ request, object }, report) {
      if (!object || !request.oldObject) throw new Error('an update needs both the old object and the new');
      const [before, after] = [asJudged(request.oldObject, request), asJudged(object, request)];
      const breaches: Breach[] = [];
      judge(rules, 'Mutable', { path: [], type: request.info.type, before, after }, breaches);
      for (const change of breaches) {
        report.violation(policy, {
          path: shownPath(change.path),
          message: withHint(`${ALLOWS[change.rule]}: ${describeChange(request, change)}`, message),
          ...shownValues(request, change),
          ...(retryAfterSeconds !== undefined && { retryAfterSeconds }),
        });
      }
    },
  };
  return [policy];
}

/** A Scale is judged as a change to its workload's replicas, and it leaves out a count of 0. */
function asJudged(object: JsonObject, request: Request): JsonObject {
  if (!isScale(request)) return withoutBookkeeping(object);
  return withFieldAt({}, request.info.replicas, fieldAt(object, ['spec', 'replicas']) ?? 0);
}

const RESIZED = ['containers', 'initContainers'].flatMap((list) =>
  ['resources', 'resizePolicy'].map((key) => ['spec', list, '[]', key]),
);

/** What a write to each subresource can change. Any other is like `status`. */
const WRITTEN_THROUGH = new Map([
  ['resize', [...RESIZED, ['spec', 'resources']]],
  ['ephemeralcontainers', [['spec', 'ephemeralContainers']]],
  ['finalize', [['metadata'], ['spec', 'finalizers']]],
]);

/** The resource itself, and each subresource through which a rule could be broken. */
function waysToBreak(rules: RuleNode, info: KindInfo): string[] {
  const subresources = (info.subresources ?? ['status', 'scale']).filter((name) => {
    const paths = name === 'scale' ? [info.replicas] : (WRITTEN_THROUGH.get(name) ?? [['metadata'], ['status']]);
    return paths.some((path) => constrains(rules, path));
  });
  return ['', ...subresources];
}
