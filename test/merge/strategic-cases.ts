// Random Deployments and patches for them. The pools of names are small, so that items meet and repeat.
import fc from 'fast-check';

const name = fc.constantFrom('a', 'b', 'c', 'd', 'e');
const port = fc.constantFrom(53, 80, 443, 8080);
const some = (fields, requiredKeys: string[] = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });
const few = (item) => fc.array(item, { maxLength: 4 });
const rarely = (rare, usual, odds = 12) => fc.oneof({ arbitrary: usual, weight: odds }, { arbitrary: rare, weight: 1 });

/** One outline gives the objects and their patches: `as` says how each sort of field is drawn. */
function deployment(as) {
  const labels = as.object({ a: name, b: name, 'x/y': name });
  const container = {
    image: name,
    args: as.list(name),
    env: as.keyed('name', name, { value: name }),
    ports: as.keyed('containerPort', port, { protocol: fc.constantFrom('TCP', 'UDP') }),
    resources: as.object({ limits: as.object({ cpu: port }), claims: as.list(some({ name })) }),
  };
  const pod = as.object({
    containers: as.keyed('name', name, container),
    volumes: as.keyed('name', name, { emptyDir: as.object({}), secret: as.object({ secretName: name }) }),
    tolerations: as.list(some({ key: name })),
    nodeSelector: labels,
  });
  return {
    metadata: as.object({ labels, finalizers: as.list(name), ownerReferences: as.keyed('uid', name, { name }) }),
    spec: as.object({
      strategy: as.object({ type: name, rollingUpdate: as.object({ maxSurge: port }) }),
      template: as.object({ spec: pod }),
    }),
  };
}

/** Mostly all of the fields, so that deep lists are reached often. */
function most(fields, requiredKeys: string[] = []) {
  return fc.oneof(some(fields, requiredKeys), some(fields, Object.keys(fields)));
}

const plain = {
  object: most,
  // kubectl's order for a set that repeats a value depends on the spare capacity of a Go slice.
  list: (item) => fc.uniqueArray(item, { maxLength: 4 }),
  keyed: (key, id, fields) => few(rarely(some(fields), most({ [key]: id, ...fields }, [key]), 150)),
};

export const originals = fc
  .record(deployment(plain))
  .map((fields) => ({ apiVersion: 'apps/v1', kind: 'Deployment', ...fields }));

/** What a list's directives are drawn from, by the arbitrary that draws the list. */
const lists = new Map();

function patchObject(fields, key?: string) {
  const nullable = Object.entries(fields).map(([field, value]) => [
    field,
    field === key ? value : rarely(rarely(name, fc.constant(null), 3), value, 20),
  ]);
  const listed = Object.entries(fields).filter(([, value]) => lists.has(value));
  const directives = listed.map(([field, value]) => listDirectives(field, lists.get(value)));
  return fc
    .tuple(most(Object.fromEntries(nullable), key ? [key] : []), objectDirective(Object.keys(fields)), ...directives)
    .map(([object, ...additions]) => additions.reduce((patch, add) => add(patch), object));
}

const unchanged = fc.constant((patch) => patch);

function objectDirective(fields: string[]) {
  const marked = rarely(fc.constantFrom('merge', null), fc.constantFrom('replace', 'delete'), 20);
  const retained = fc.tuple(fc.subarray(fields), rarely(fc.constant(false), fc.constant(true), 20));
  const setFields = (patch) => Object.keys(patch).filter((field) => patch[field] !== null);
  return rarely(
    fc.oneof(
      marked.map(($patch) => (patch) => ({ ...patch, $patch })),
      retained.map(([kept, valid]) => (patch) => ({
        ...patch,
        $retainKeys: [...kept, ...(valid ? setFields(patch) : [])],
      })),
    ),
    unchanged,
    8,
  );
}

function listDirectives(field: string, { key, id, scalars }) {
  if (!key && !scalars) return unchanged;
  const order = fc.tuple(few(id), few(id), rarely(fc.constant(false), fc.constant(true), 20));
  const ordering = order.map(([before, after, valid]) => (patch) => {
    const items = valid && Array.isArray(patch[field]) ? patch[field].filter((item) => !item.$patch) : [];
    const ids = [...before, ...items.map((item) => (key ? (item[key] ?? 'a') : item)), ...after];
    return { ...patch, [`$setElementOrder/${field}`]: ids.map((value) => (key ? { [key]: value } : value)) };
  });
  if (key) return rarely(ordering, unchanged, 2);
  // Without an order, kubectl adds and deletes in the random order of a Go map.
  const deleting = few(id).map((unwanted) => (patch) => {
    const { [field]: _, ...others } = patch;
    return {
      ...(`$setElementOrder/${field}` in patch ? patch : others),
      [`$deleteFromPrimitiveList/${field}`]: unwanted,
    };
  });
  return fc.tuple(rarely(ordering, unchanged, 2), rarely(deleting, unchanged, 2)).map(
    ([first, second]) =>
      (patch) =>
        second(first(patch)),
  );
}

function remembered(list, about) {
  lists.set(list, about);
  return list;
}

const patching = {
  object: (fields) => patchObject(fields),
  list: (item) => remembered(few(item), { id: item, scalars: item === name }),
  keyed(key, id, fields) {
    const deletion = some({ [key]: id, $patch: fc.constant('delete') }, [key, '$patch']);
    const odd = fc.oneof(some(fields), fc.constantFrom({ $patch: 'delete' }, 'a'));
    const special = rarely(odd, rarely(fc.constant({ $patch: 'replace' }), deletion, 5), 25);
    return remembered(few(rarely(special, patchObject({ [key]: id, ...fields }, key), 4)), { key, id });
  },
};

export const patches = most(deployment(patching));

export function holdsDirective(value): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return Object.entries(value).some(([key, child]) => key.startsWith('$') || holdsDirective(child));
}
