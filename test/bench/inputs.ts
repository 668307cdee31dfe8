import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHECKOUT } from '../usher.js';
import type { Row } from './report.js';

export const benchFile = (name: string) => join(CHECKOUT, 'test/bench', name);

function review(name: string, allowed: boolean) {
  return { name, allowed, file: benchFile(name), text: readFileSync(benchFile(name), 'utf8') };
}

export const ALLOWED = review('allowed.json', true);
export const DENIED = review('denied.json', false);
export const POD_CHECKS = ['--policies', benchFile('policy.yaml')];

export const KUBESCAPE = join(CHECKOUT, '../shared/public/kubescape/policies');
export const HAS_KUBESCAPE = existsSync(KUBESCAPE);
export const NO_KUBESCAPE: Row = {
  what: "Kubescape's policies",
  measured: '../shared/public is absent',
  result: 'skipped',
};

export function kubescapeDocuments({ parseManifests }) {
  return readdirSync(KUBESCAPE).flatMap((name) => parseManifests(readFileSync(join(KUBESCAPE, name), 'utf8')));
}

/** The library as shipped, since tsx adds helpers to sources. Each name gets a copy that no other work has warmed. */
export function builtLibrary(name: string) {
  return import(`${pathToFileURL(join(CHECKOUT, 'dist/index.js'))}?${name}`);
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}
