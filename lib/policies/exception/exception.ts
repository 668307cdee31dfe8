import type { Exception } from '../../admission/policy.js';
import { OPERATIONS } from '../../admission/request.js';
import type { CompileContext, PolicyDocument } from '../document.js';
import { scopeOf } from '../match/scope.js';
import type { ExceptionSpec } from './spec.js';

export function compileException(document: PolicyDocument<ExceptionSpec>, context: CompileContext): Exception {
  const { policies, reason, expires } = document.spec;
  const scope = scopeOf(document, context, { reach: () => [{ subResource: '', operations: OPERATIONS }] });
  return {
    name: document.name,
    policies,
    reason,
    expires,
    lapsesAt: Date.parse(expires),
    // Whatever a policy asks about an object, through any subresource, its exception covers too.
    scope: { ...scope, covers: (target) => scope.covers({ ...target, subResource: '' }) },
  };
}
