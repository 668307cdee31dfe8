import { readFileSync, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { InputError } from '../../json/input-error.js';
import { field, isObject, type Json, type JsonObject, stringAt } from '../../json/value.js';
import { manifestsIn, parseDocuments, parseManifests } from '../../manifests/parse.js';
import { locate } from '../../manifests/source.js';
import { decodeText, entriesBelow, isDocumentFile, isFolder, isHidden } from '../files.js';
import type { Progress } from './progress.js';

export const STANDARD_INPUT = '<stdin>';

/** These have an apiVersion and a kind, and are never sent to a cluster. */
const TOOL_CONFIGURATION = /^(kustomize\.config\.k8s\.io|usher|skaffold|kind\.x-k8s\.io)\//;

export interface InputFile {
  /** Where it is read from, or `-`. */
  path: string;
  /** What reports call it. */
  name: string;
  /** A file that the user named must hold manifests. One that was found in a folder need not. */
  named: boolean;
}

/** The old or the new manifests. */
export interface Side {
  objects: JsonObject[];
  /** Files that hold no manifest, and hidden files and folders. */
  ignored: string[];
}

export function listFiles(paths: readonly string[]): InputFile[] {
  return paths.flatMap((path) => {
    if (path === '-') return [{ path, name: STANDARD_INPUT, named: true }];
    const named = !isFolder(path);
    return (named ? [path] : entriesBelow(path)).map((file) => ({ path: file, name: file, named }));
  });
}

/** A file that is reached in two ways is read once. */
export async function readSide(files: readonly InputFile[], progress?: Progress): Promise<Side> {
  const seen = new Set<string>();
  const ignored = new Set<string>();
  const objects: JsonObject[][] = [];
  for (const [index, file] of files.entries()) {
    progress?.show('read', index, files.length, 'files');
    const mayHoldManifests = file.named || (isDocumentFile(file.path) && !isHidden(file.path));
    if (mayHoldManifests && seen.size === seen.add(identityOf(file.path)).size) continue;
    const found = mayHoldManifests ? await manifestsOf(file) : [];
    if (found.length === 0) ignored.add(file.name);
    else ignored.delete(file.name);
    objects.push(found);
  }
  return { objects: objects.flat(), ignored: [...ignored] };
}

function identityOf(path: string): string {
  if (path === '-') return path;
  const { dev, ino } = statSync(path, { bigint: true });
  return `${dev}:${ino}`;
}

async function manifestsOf({ path, name, named }: InputFile): Promise<JsonObject[]> {
  const text = decodeText(path === '-' ? await buffer(process.stdin) : readFileSync(path), name);
  const documents = parseDocuments(text, name);
  if (!named && !documents.some(isMeantAsManifest)) return [];
  const tool = documents.find(isToolConfiguration);
  if (tool !== undefined) {
    const hint = tool.kind === 'Kustomization' ? '; check what `kustomize build` prints' : '';
    throw new InputError(`this ${tool.kind} configures a tool, and is not a manifest${hint}`, locate(tool));
  }
  // A bare word or number does not know its line, and `parseManifests` does.
  return documents.every(isObject) ? documents.flatMap(manifestsIn) : parseManifests(text, name);
}

/** A manifest that lacks its kind must be refused. A Chart.yaml has an apiVersion too, but no metadata. */
function isMeantAsManifest(document: Json): boolean {
  if (Array.isArray(document)) return document.some(isMeantAsManifest);
  if (isToolConfiguration(document)) return false;
  const has = (key: string): boolean => field(document, key) !== undefined;
  if (has('apiVersion') && has('kind')) return true;
  if (has('apiVersion') || has('kind')) return ['metadata', 'spec', 'items'].some(has);
  return stringAt(document, ['metadata', 'name']) !== undefined && (has('spec') || has('data'));
}

function isToolConfiguration(document: Json): document is JsonObject {
  return TOOL_CONFIGURATION.test(stringAt(document, ['apiVersion']) ?? '');
}
