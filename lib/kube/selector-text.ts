import { InputError } from '../json/input-error.js';
import { labelKeyFault, labelValueFault } from './names.js';
import type { LabelSelector, Requirement } from './selector.js';

const COMMA_OUTSIDE_PARENTHESES = /,(?![^(]*\))/;
const REQUIREMENT =
  /^(?<not>!)?\s*(?<key>[^\s!=(),]+)(?:\s*(?<sign>==?|!=)\s*(?<value>\S*)|\s+(?<word>in|notin)\s*\((?<list>[^()]*)\))?$/;

/** Reads a selector as `kubectl --selector` takes it: `env=prod,region in (eu,us),!canary`. */
export function parseSelector(text: string): LabelSelector {
  return { matchExpressions: text.split(COMMA_OUTSIDE_PARENTHESES).map((part) => parseRequirement(part.trim())) };
}

function parseRequirement(text: string): Requirement {
  const { not, key, sign, value, word, list } = REQUIREMENT.exec(text)?.groups ?? {};
  const values = value === undefined ? list?.split(',').map((item) => item.trim()) : [value];
  if (key === undefined || (not && values)) {
    throw new InputError(`cannot read ${JSON.stringify(text)} as a selector, such as env=prod,region in (eu,us)`);
  }
  const fault = labelKeyFault(key) ?? values?.map(labelValueFault).find(Boolean);
  if (fault) throw new InputError(`${JSON.stringify(text)}: ${fault}`);
  if (values === undefined) return { key, operator: not ? 'DoesNotExist' : 'Exists' };
  return { key, operator: sign === '!=' || word === 'notin' ? 'NotIn' : 'In', values };
}
