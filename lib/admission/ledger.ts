import { UnknownError } from '../cel/errors.js';
import { messageOf } from '../json/input-error.js';
import type { Action, ExceptionUse, Explanation, Finding, Mutation, Skipped } from './decision.js';
import { mismatch } from './match.js';
import type { Applicability, Exception, MutationContext, Policy, Violation } from './policy.js';
import type { PolicySet } from './policy-set.js';
import { isScale, type Request } from './request.js';
import { type Subject, UNKNOWN_CLUSTER } from './subject.js';

export const MAX_FINDINGS = 100;
export const MAX_MESSAGE_LENGTH = 4096;

const SEVERITY: readonly Action[] = ['Audit', 'Warn', 'Deny'];

/** Everything that happens to one request. Pass, fail, skip and error are four outcomes, and they are told apart here. */
export class Ledger implements MutationContext {
  findings: Finding[] = [];
  skipped: Skipped[] = [];
  mutations: Mutation[] = [];
  exceptions: ExceptionUse[] = [];
  annotations: { policy: string; key: string; value: string }[] = [];
  /** The gravest action among the findings that did not fit. */
  #overflow: Action | undefined;

  readonly #policies: PolicySet;
  readonly #request: Request;

  constructor(
    policies: PolicySet,
    request: Request,
    readonly explanations?: Map<Policy, Explanation>,
  ) {
    this.#policies = policies;
    this.#request = request;
  }

  applicability(policy: Policy, subject: Subject): Applicability {
    const exception = this.#policies.exceptionsTo(policy.name).find((candidate) => lifts(candidate, subject));
    try {
      const reason = mismatch(policy.scope, subject);
      if (reason !== undefined || exception === undefined) {
        if (reason !== undefined) this.unmatched(policy, reason);
        else if (this.explanations) this.#explain(policy, 'matched', this.#whyMatched(policy));
        return reason === undefined ? 'applies' : 'does not apply';
      }
    } catch (error) {
      if (exception === undefined) {
        this.failure(policy, error);
        return policy.failurePolicy === 'Ignore' && !(error instanceof UnknownError) ? 'does not apply' : 'undecided';
      }
    }
    const { name, reason, expires } = exception;
    this.#explain(policy, 'excepted', `exception ${name} lifts it until ${expires}: ${reason}`);
    if (!this.exceptions.some((use) => use.policy === policy.name)) {
      this.exceptions.push({ exception: name, policy: policy.name, reason, expires });
    }
    return 'does not apply';
  }

  violation(policy: Policy, violation: Violation): void {
    this.add({ policy: policy.name, action: policy.action, ...violation });
  }

  warning(policy: Policy, violation: Violation): void {
    this.add({ policy: policy.name, action: 'Warn', ...violation });
  }

  failure(policy: Policy, error: unknown, action: Action = policy.action): void {
    const unknown = error instanceof UnknownError;
    const reason = unknown ? `it needs ${error.subject}` : messageOf(error);
    const excused = unknown && (this.#request.source === 'manifest' || error.subject === UNKNOWN_CLUSTER);
    this.#explain(policy, 'skipped', reason);
    if (!excused && policy.failurePolicy === 'Fail') {
      this.add({ policy: policy.name, action, message: `could not be evaluated: ${reason}` });
    } else if (!this.skipped.some((skip) => skip.policy === policy.name)) {
      this.skipped.push({ policy: policy.name, reason });
    }
  }

  unmatched(policy: Policy, reason: string): void {
    this.#explain(policy, 'unmatched', reason);
  }

  annotation(policy: Policy, key: string, value: string): void {
    this.annotations.push({ policy: policy.name, key, value });
  }

  authorsOf(path: string): string[] {
    const touching = this.mutations.filter((change) => isWithin(change.path, path) || isWithin(path, change.path));
    return [...new Set(touching.map(({ policy }) => policy))];
  }

  add(finding: Finding): void {
    const { message } = finding;
    if (message.length > MAX_MESSAGE_LENGTH) finding.message = `${message.slice(0, MAX_MESSAGE_LENGTH - 3)}...`;
    if (this.findings.length < MAX_FINDINGS - 1) {
      this.findings.push(finding);
      return;
    }
    // A flood from one policy, or of lesser findings, must not hide who denies.
    const isFirstDenial =
      finding.action === 'Deny' &&
      !this.findings.some((kept) => kept.action === 'Deny' && kept.policy === finding.policy);
    const spare = isFirstDenial ? this.#spareIndex() : -1;
    const [dropped = finding] = spare < 0 ? [] : this.findings.splice(spare, 1);
    if (spare >= 0) this.findings.push(finding);
    const gravest = Math.max(SEVERITY.indexOf(dropped.action), SEVERITY.indexOf(this.#overflow ?? 'Audit'));
    this.#overflow = SEVERITY[gravest];
  }

  /** Forgets what a pass of the mutating policies found, as the next pass sees a later object. */
  startPass(): void {
    this.findings = [];
    this.skipped = [];
    this.#overflow = undefined;
  }

  /** Ends the findings with a word on those that did not fit. */
  close(): void {
    const action = this.#overflow;
    if (action === undefined) return;
    const message = `more findings are left out, as an answer holds at most ${MAX_FINDINGS}`;
    const wait = this.findings.find((finding) => finding.action === 'Deny')?.retryAfterSeconds;
    this.findings.push({ policy: 'usher', action, message, ...(wait !== undefined && { retryAfterSeconds: wait }) });
  }

  #whyMatched({ name }: Policy): string {
    const lapsed = this.#policies.exceptionsTo(name).find(({ lapsesAt }) => this.#request.now >= lapsesAt);
    return `everything it asks for holds${lapsed ? `; exception ${lapsed.name} lapsed on ${lapsed.expires}` : ''}`;
  }

  #spareIndex(): number {
    return this.findings.findLastIndex(
      ({ action, policy }, index) => action !== 'Deny' || this.findings[index - 1]?.policy === policy,
    );
  }

  #explain(policy: Policy, outcome: Explanation['outcome'], reason: string): void {
    this.explanations?.set(policy, { policy: policy.name, outcome, reason });
  }
}

function isWithin(path: string, parent: string): boolean {
  return parent === '' || (path.startsWith(parent) && ['', '.', '['].includes(path.charAt(parent.length)));
}

/** An exception holds only where it is known to match. */
function lifts({ scope, lapsesAt }: Exception, subject: Subject): boolean {
  const { request } = subject;
  if (request.now >= lapsesAt || !scope.covers(request)) return false;
  // Without namespaces it is for cluster-scoped objects only, whatever was assumed of the kind at load.
  if (scope.namespaces === undefined && request.namespace !== '' && request.info.namespaced !== false) return false;
  if (isScale(request) && scope.objectSelectors.length + scope.conditions.length > 0) return false;
  try {
    return mismatch(scope, subject) === undefined;
  } catch {
    return false;
  }
}
