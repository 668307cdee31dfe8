import type { Subject } from '../../admission/subject.js';
import type { Path } from '../../json/path.js';
import { fieldAt } from '../../json/value.js';
import { differences } from '../../merge/diff.js';
import { fieldType } from '../../schema/field-type.js';

/** What may change in a running pod's spec without starting anything. */
const ADJUSTABLE = new Set<unknown>([
  ...['activeDeadlineSeconds', 'terminationGracePeriodSeconds', 'resources'],
  ...['tolerations', 'schedulingGates', 'nodeSelector', 'affinity', 'nodeName'],
]);
const ADJUSTABLE_IN_CONTAINER = new Set<unknown>(['resources', 'resizePolicy']);

// Every pod policy asks this of the same subject.
const answers = new WeakMap<Subject, boolean>();

/** Whether a write asks for anything new to run. It reads the object as the mutating policies left it. */
export function runsSomethingNew(subject: Subject): boolean {
  const { oldObject, info } = subject.request;
  if (oldObject === null) return true;
  let answer = answers.get(subject);
  if (answer === undefined) {
    const template = info.podTemplate ?? [];
    const root = template.length === 0 ? ['spec'] : template;
    const changes = differences(
      fieldAt(oldObject, root),
      fieldAt(subject.object, root),
      root.reduce(fieldType, info.type),
    );
    answer = changes.some(({ path }) => template.length > 0 || !isAdjustment(path));
    answers.set(subject, answer);
  }
  return answer;
}

/** In a cluster, that leaves a new image and a new ephemeral container, as in Pod Security admission. */
function isAdjustment([inSpec, , inItem]: Path): boolean {
  return ADJUSTABLE.has(inSpec) || ADJUSTABLE_IN_CONTAINER.has(inItem);
}
