import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../json/input-error.js';

const DOCUMENT_FILE = /\.(ya?ml|json)$/i;

export function isDocumentFile(path: string): boolean {
  return DOCUMENT_FILE.test(path);
}

export function isFolder(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) throw new InputError('no such file or folder', { file: path });
  return stats.isDirectory();
}

/** Every file below a folder, in order. Hidden entries are passed over: `.git`, and a mounted ConfigMap's `..data`. */
export function filesBelow(folder: string, visited = new Set<string>()): string[] {
  // A link may lead back up.
  if (visited.size === visited.add(realpathSync(folder)).size) return [];
  const names = readdirSync(folder).filter((name) => !name.startsWith('.') && name !== 'node_modules');
  return names.sort().flatMap((name) => {
    const path = join(folder, name);
    return statSync(path, { throwIfNoEntry: false })?.isDirectory() ? filesBelow(path, visited) : [path];
  });
}

export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError('is not UTF-8 text; save it as UTF-8, not as UTF-16 or a Windows code page', { file });
  }
}

export function readText(file: string): string {
  return decodeText(readFileSync(file), file);
}
