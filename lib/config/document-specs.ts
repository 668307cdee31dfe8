import * as z from 'zod';
import { exceptionSpec } from '../policies/exception/spec.js';
import { closedObject, expiry, type KindSpec, oneOf, USHER_V1 } from '../policies/kind-spec.js';
import { POLICY_SPECS } from '../policies/registry.js';
import { bindingSpec } from '../policies/validating/spec.js';

const identitySchema = closedObject({
  tokens: z
    .array(
      closedObject({
        sha256: z
          .string()
          .regex(/^[0-9a-fA-F]{64}$/, 'must be the 64 hex digits that `usher token` prints, never the token itself'),
        expires: expiry.optional(),
      }),
    )
    .optional(),
});

export type IdentitySpec = z.infer<typeof identitySchema>;

const kindSchemaSchema = closedObject({
  kind: z.string().describe('Kind.group'),
  plural: z
    .string()
    .regex(/^[a-z][a-z0-9-]*$/, 'must be in lower case')
    .optional(),
  scope: oneOf(['Namespaced', 'Cluster']).optional(),
  podTemplate: z.string().optional().describe('The path of its pod template.'),
  replicas: z.string().optional().describe('The path that its scale subresource writes.'),
  fields: z
    .record(
      z.string(),
      closedObject({
        type: z.string().optional().describe('Quantity, or another built-in type.'),
        listType: oneOf(['map', 'set', 'atomic']).optional(),
        keys: z.array(z.string()).min(1).optional(),
        default: z.any().optional().describe('What the field is given where a manifest leaves it out.'),
      }),
    )
    .optional(),
});

/** Every kind of document that has a `spec` for us to check. */
export const DOCUMENT_SPECS: ReadonlyMap<string, KindSpec> = new Map<string, KindSpec>([
  ...Object.entries(POLICY_SPECS),
  ['ValidatingAdmissionPolicyBinding', bindingSpec],
  ['Exception', exceptionSpec],
  ['KindSchema', { apiVersions: USHER_V1, schema: kindSchemaSchema }],
  ['Cluster', { apiVersions: USHER_V1, schema: identitySchema }],
  ['Client', { apiVersions: USHER_V1, schema: identitySchema }],
]);
