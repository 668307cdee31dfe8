import { asBoolean, falseCondition } from '../../admission/match.js';
import type { Policy, Report } from '../../admission/policy.js';
import type { Subject } from '../../admission/subject.js';
import { CelError, UnknownError } from '../../cel/errors.js';
import { LazyMap } from '../../cel/maps.js';
import type { Program } from '../../cel/program.js';
import type { CelValue } from '../../cel/values.js';
import { LimitError, messageOf } from '../../json/input-error.js';
import type { JsonObject } from '../../json/value.js';
import type { CompileContext, PolicyDocument } from '../document.js';
import { compileExpressions, type Expressions, type Validation } from './expressions.js';
import { paramSource } from './params.js';
import { bindingScope } from './scope.js';
import type { BindingSpec, ValidatingSpec } from './spec.js';

type Bindings = Record<string, CelValue>;

// The API server's own limits.
const MAX_MESSAGE_EXPRESSION_LENGTH = 5 * 1024;
const MAX_ANNOTATION_LENGTH = 10 * 1024;

/** One policy for each binding, all under the name of the ValidatingAdmissionPolicy. */
export function compileValidatingPolicy(document: PolicyDocument<ValidatingSpec>, context: CompileContext): Policy[] {
  const expressions = compileExpressions(document.spec, context.compileAt);
  const bindings = context.documents<BindingSpec>('ValidatingAdmissionPolicyBinding');
  return bindings
    .filter(({ spec }) => spec.policyName === document.name)
    .map((binding) => {
      const paramsOf = paramSource(document.spec.paramKind, binding.spec.paramRef, context);
      const policy: Policy = {
        name: document.name,
        kind: document.kind,
        action:
          (['Deny', 'Warn'] as const).find((action) => binding.spec.validationActions.includes(action)) ?? 'Audit',
        failurePolicy: document.spec.failurePolicy ?? 'Fail',
        scope: bindingScope(document, binding),
        validate(subject, report) {
          let params: ReturnType<typeof paramsOf>;
          try {
            params = paramsOf(subject.request);
          } catch (error) {
            // The API server denies over a binding that cannot work, whatever its actions are.
            report.failure(policy, error, 'Deny');
            return;
          }
          for (const param of params) validateWith(policy, expressions, param, subject, report);
        },
      };
      return policy;
    });
}

function validateWith(
  policy: Policy,
  expressions: Expressions,
  params: JsonObject | null,
  subject: Subject,
  report: Report,
): void {
  const { object, oldObject, request, namespaceObject, cluster } = subject.bindings;
  const bindings: Bindings = { object, oldObject, request, namespaceObject, cluster, params, variables: null };
  bindings.variables = new LazyMap(expressions.variablePositions, (position) =>
    subject.evaluate(expressions.variables[position] as Program, bindings),
  );
  try {
    const reason = falseCondition(expressions.conditions, subject, bindings);
    if (reason !== undefined) {
      report.unmatched(policy, reason);
      return;
    }
  } catch (error) {
    report.failure(policy, error);
    return;
  }

  for (const validation of expressions.validations) {
    try {
      if (asBoolean(subject.evaluate(validation.program, bindings))) continue;
      report.violation(policy, { message: messageFor(validation, subject, bindings), reason: validation.reason });
    } catch (error) {
      const explained = new CelError(`${messageOf(error)}, in ${validation.source.replace(/\s+/g, ' ').slice(0, 200)}`);
      report.failure(policy, error instanceof UnknownError ? error : explained);
      // The rest would only run into the same spent budget.
      if (error instanceof LimitError) return;
    }
  }
  for (const { key, program } of expressions.annotations) {
    try {
      const value = subject.evaluate(program, bindings) ?? '';
      if (typeof value !== 'string') throw new CelError(`audit annotation ${key} must be a string or null`);
      if (value.trim() !== '') report.annotation(policy, key, value.trim().slice(0, MAX_ANNOTATION_LENGTH));
    } catch (error) {
      report.failure(policy, error, 'Deny');
    }
  }
}

/** A message expression that fails, or gives anything but one line of text, yields to the plain message. */
function messageFor({ message, messageProgram }: Validation, subject: Subject, bindings: Bindings): string {
  try {
    const computed = messageProgram && subject.evaluate(messageProgram, bindings);
    const text = typeof computed === 'string' ? computed.trim() : '';
    return text === '' || text.includes('\n') || text.length > MAX_MESSAGE_EXPRESSION_LENGTH ? message : text;
  } catch {
    return message;
  }
}
