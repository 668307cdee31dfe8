import { expect, test } from 'vitest';
import { parsePath } from '../../lib/json/path.js';
import { parseManifests } from '../../lib/manifests/parse.js';
import { locate } from '../../lib/manifests/source.js';

const YAML = `# A comment
---
apiVersion: v1
kind: Pod
base: &base
  image: a
spec:
  args: [
  "a\\'
  b",
  c]
  containers:
    - name: first
      <<: *base
    - name: second
      copy: *base
---
apiVersion: v1
kind: PodList
items:
  - metadata: {}
    spec: {}
`;

const JSON_TEXT = `
{"apiVersion": "v1", "kind": "Pod"}
{
  "apiVersion": "v1", "kind": "List", "items": [
    {"apiVersion": "v1", "kind": "Pod",
     "a\\u0062":
       [1,
        {"__proto__": 2}]}
  ]
}`;

test.each([
  ['yaml', 0, '', 3],
  ['yaml', 0, 'spec', 7],
  ['yaml', 0, 'spec.args[1]', 11],
  ['yaml', 0, 'spec.containers[name=second]', 15],
  ['yaml', 0, 'spec.containers[0].image', 6],
  ['yaml', 0, 'spec.containers[1].copy', 16],
  ['yaml', 0, 'spec.containers[1].copy.image', 6],
  ['yaml', 0, 'spec.containers[name=third].image', 12],
  ['yaml', 0, 'constructor', 3],
  ['yaml', 1, '', 21],
  ['yaml', 1, 'spec', 22],
  ['yaml', 1, 'kind', 21],
  ['json', 0, '', 2],
  ['json', 1, '', 5],
  ['json', 1, 'ab', 6],
  ['json', 1, 'ab[0]', 7],
  ['json', 1, 'ab[1].__proto__', 8],
])('in %s, object %i has %j on line %i', (file, index, path, line) => {
  const text = file === 'yaml' ? YAML : JSON_TEXT;
  for (const saved of [text, `\uFEFF${text.replaceAll('\n', '\r\n')}`]) {
    expect(locate(parseManifests(saved, file)[index], parsePath(path))).toEqual({ file, line });
  }
});

test('an object that was not parsed has no location', () => {
  expect(locate({ kind: 'Pod' }, ['kind'])).toEqual({});
});
