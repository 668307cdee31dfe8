import type { Cluster } from '../cluster.js';
import type { Dice } from './dice.js';

const META = 'io.k8s.apimachinery.pkg.apis.meta.v1';

const BY_TYPE = {
  [`${META}.Time`]: ['2026-01-02T03:04:05Z'],
  [`${META}.MicroTime`]: ['2026-01-02T03:04:05.000006Z'],
  'io.k8s.apimachinery.pkg.util.intstr.IntOrString': [0, 1, 8080, 'http', '50%'],
  'io.k8s.apimachinery.pkg.api.resource.Quantity': [
    0,
    1,
    0.5,
    '1024Mi',
    '1.5Gi',
    '1000m',
    '1500u',
    '1e-7',
    '2e3',
    ' 3 ',
    '3Gi',
    '8Gi',
  ],
};

const BY_FIELD = {
  image: ['app', 'app:1', 'app:latest', 'host:5000/app', 'App', `app@sha256:${'a'.repeat(64)}`, ''],
  kind: ['User', 'Group', 'ServiceAccount', 'Widget'],
  podCIDR: ['10.1.0.0/24'],
  podCIDRs: ['10.1.0.0/24'],
  type: ['Container', 'a', ''],
};

// No valid object lacks these, though some schemas do not require them.
const NEEDED = new Set(['spec', 'template', 'limitResponse']);

export type OpenApi = Awaited<ReturnType<typeof readOpenApi>>;

/** The server's own description of its kinds, so that generated objects owe nothing to Usher's schema. */
export async function readOpenApi(cluster: Cluster) {
  const get = async (path) => JSON.parse((await cluster.kubectl(['get', '--raw', path])).stdout);
  const definitions = {};
  const collections = new Map<string, string>();
  for (const path of Object.keys((await get('/openapi/v3')).paths).filter((path) => /^apis?\/.*v\d$/.test(path))) {
    const { body } = await cluster.api('GET', `/openapi/v3/${path}`);
    const { components, paths } = typeof body === 'string' ? JSON.parse(body) : body;
    Object.assign(definitions, components.schemas);
    for (const url of Object.keys(paths).filter((url) => paths[`${url}/{name}`]?.patch && paths[url].post)) {
      const { group, version, kind } = paths[url].post['x-kubernetes-group-version-kind'];
      collections.set(`${group ? `${group}/` : ''}${version} ${kind}`, url.replace('{namespace}', 'default'));
      definitions[`${group ? `${group}/` : ''}${version} ${kind}`] = paths[url].post.requestBody.content['*/*'].schema;
    }
  }

  function resolve(schema) {
    const name = (schema.allOf?.[0] ?? schema).$ref?.split('/').pop();
    return name ? { name, ...definitions[name] } : schema;
  }

  /** A value of the right type, with its required fields and `density` percent of the others. It need not be valid. */
  function randomValue(given, key: string, dice: Dice, density: number) {
    const schema = resolve(given);
    const some = (make) => Array.from({ length: dice.below(3) }, make);
    if (BY_TYPE[schema.name]) return dice.pick(BY_TYPE[schema.name]);
    if (schema.enum) return dice.pick(schema.enum);
    if (schema.type === 'boolean') return dice.percent(50);
    if (schema.type === 'integer' || schema.type === 'number') return dice.pick([0, 1, 2, 60]);
    if (schema.format === 'byte') return dice.pick(['aGk=', 'aGl=', 'aGVs\nbG8=\n']);
    if (schema.type === 'string') return dice.pick(BY_FIELD[key] ?? ['', 'a', 'b']);
    if (schema.type === 'array') return some(() => randomValue(schema.items, key, dice, density));
    if (schema.additionalProperties) {
      const keys = ['cpu', 'memory', 'hugepages-2Mi'];
      return Object.fromEntries(some(() => [dice.pick(keys), randomValue(schema.additionalProperties, '', dice, 0)]));
    }
    const value = {};
    // A schema in a CustomResourceDefinition holds schemas without end.
    const inner = schema.name?.endsWith('JSONSchemaProps') ? density / 8 - 1 : density;
    for (const [name, property] of Object.entries(schema.properties ?? {})) {
      if (schema.required?.includes(name) || NEEDED.has(name)) value[name] = requiredValue(property, name, dice, inner);
      else if (name === 'managedFields' || !dice.percent(inner)) continue;
      else value[name] = dice.percent(10) ? null : randomValue(property, name, dice, inner);
    }
    return value;
  }

  function requiredValue(schema, key: string, dice: Dice, density: number) {
    for (;;) {
      const value = randomValue(schema, key, dice, density);
      if (value && value.length !== 0) return value;
    }
  }

  return {
    /** Every kind that can be applied, as `apps/v1 Deployment`. */
    kinds: [...collections.keys()],
    collection: ({ apiVersion, kind }) => collections.get(`${apiVersion} ${kind}`) ?? '',
    schemaOf: ({ apiVersion, kind }) => resolve(definitions[`${apiVersion} ${kind}`]),
    resolve,
    randomValue,
  };
}
