import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { InputError } from '../../json/input-error.js';
import type { JsonObject } from '../../json/value.js';
import { isDocumentFile, isFolder } from '../files.js';
import { warn } from '../terminal.js';
import { type InputFile, listFiles, readSide } from './inputs.js';
import type { OldSide } from './pairing.js';
import type { Progress } from './progress.js';

const LINK = '120000';
const SUBMODULE = '160000';

/** What `paths` held at `ref`. A path may be new since then, or gone. */
export async function readBase(ref: string, paths: readonly string[], progress: Progress): Promise<OldSide> {
  if (paths.includes('-')) {
    throw new InputError('git has no earlier version of standard input; with --base, name its path in git with --old');
  }
  const root = rootAbove(paths[0] ?? '.');
  const commit = commitNamed(ref, root);
  const wanted = paths.map((path) => pathInRepository(path, root));
  const isWanted = isWithin(new Set(wanted));
  const { renamed, deleted } = movedFiles(commit, root, isWanted);

  const scratch = mkdtempSync(join(tmpdir(), 'usher-base-'));
  const tree = join(scratch, 'tree');
  const filesAt = (path: string): InputFile[] =>
    listFiles([join(tree, path)].filter(existsSync)).map((file) => ({
      ...file,
      name: relative('.', join(root, relative(tree, file.path))),
    }));
  try {
    checkOut(commit, root, tree, isWithin(new Set([...wanted, ...renamed, ...deleted])));
    const unknown = paths.find((path, index) => !existsSync(path) && !existsSync(join(tree, wanted[index] ?? '')));
    if (unknown !== undefined) throw new InputError('no such file or folder, then or now', { file: unknown });
    const found = (path: string): InputFile[] => filesAt(path).map((file) => ({ ...file, named: false }));
    const { objects } = await readSide([...wanted.flatMap(filesAt), ...renamed.flatMap(found)], progress);
    return { objects, ignored: [], elsewhere: await readableObjects(deleted.flatMap(found)) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`at ${ref}: ${error.message}`) : error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function git(args: string[], cwd: string, { input = '', env = {} } = {}): string {
  const options = { cwd, input, env: { ...process.env, ...env }, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  const { error, status, stdout, stderr } = spawnSync('git', args, options);
  if (status === 0) return stdout;
  throw new InputError(`--base needs git, which ${stderr ? `says: ${stderr.trim()}` : `failed: ${error?.message}`}`);
}

function rootAbove(path: string): string {
  let folder = resolve(path);
  while (!existsSync(folder) || !isFolder(folder)) folder = dirname(folder);
  return realpathSync(git(['rev-parse', '--show-toplevel'], folder).replace(/\n$/, ''));
}

function commitNamed(ref: string, root: string): string {
  try {
    return git(['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`], root).trim();
  } catch {
    throw new InputError(`git knows no commit ${JSON.stringify(ref)}; in a shallow clone, fetch it first`);
  }
}

/** As git spells it; the root is `.`. */
function pathInRepository(path: string, root: string): string {
  const real = (full: string): string =>
    existsSync(full) ? realpathSync(full) : join(real(dirname(full)), basename(full));
  const inside = relative(root, real(resolve(path)));
  const steps = inside.split(sep);
  if (steps[0] === '..' || isAbsolute(inside))
    throw new InputError(`is outside the repository ${root}`, { file: path });
  return steps.join('/') || '.';
}

function isWithin(places: ReadonlySet<string>): (path: string) => boolean {
  const within = (path: string): boolean => places.has(path) || (path !== '.' && within(posix.dirname(path)));
  return within;
}

/** Of the files outside the wanted paths: those renamed into them, and those that git sees no successor of. */
function movedFiles(
  commit: string,
  root: string,
  isWanted: (path: string) => boolean,
): { renamed: string[]; deleted: string[] } {
  const changes = git(['diff-index', '-z', '--name-status', '--find-renames', '--diff-filter=DR', commit, '--'], root);
  const [renamed, deleted]: [string[], string[]] = [[], []];
  const fields = changes.split('\0').values();
  for (const status of fields) {
    const from: string = fields.next().value ?? '';
    const to: string | undefined = status.startsWith('R') ? fields.next().value : undefined;
    if (!isDocumentFile(from) || isWanted(from)) continue;
    if (to === undefined) deleted.push(from);
    else if (isWanted(to)) renamed.push(from);
  }
  return { renamed, deleted };
}

/** Through an index of its own, so the user's is left alone, and links and filters work as in any checkout. */
function checkOut(commit: string, root: string, tree: string, isWanted: (path: string) => boolean): void {
  const entries = git(['ls-tree', '-r', '-z', commit], root)
    .split('\0')
    .filter(Boolean)
    .map((entry) => ({ mode: entry.slice(0, 6), path: entry.slice(entry.indexOf('\t') + 1) }));
  const wanted = entries.filter(({ path }) => isWanted(path));
  for (const { mode, path } of wanted) {
    if (mode === SUBMODULE) warn(`${path} is a submodule, so its objects count as new; check it on its own`);
  }
  // A link may lead anywhere in the repository.
  const needed = wanted.some(({ mode }) => mode === LINK) ? entries : wanted;
  const env = { GIT_INDEX_FILE: `${tree}.index` };
  git(['read-tree', '--no-sparse-checkout', commit], root, { env });
  const input = needed.map(({ path }) => `${path}\0`).join('');
  git(['checkout-index', `--prefix=${tree}/`, '-z', '--stdin'], root, { env, input });
}

/** Nobody asked about these files, so one that cannot be read is no reason to stop. */
async function readableObjects(files: readonly InputFile[]): Promise<JsonObject[]> {
  const sides = await Promise.allSettled(files.map((file) => readSide([file])));
  return sides.flatMap((side) => (side.status === 'fulfilled' ? side.value.objects : []));
}
