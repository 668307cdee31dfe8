import { parseJson } from '../../lib/json/text.js';
import { run } from './processes.js';
import { kubernetesProgram } from './programs.js';

/** The objects that real kubectl finds in a text, or undefined if it refuses it. No server is involved. */
export async function readWithKubectl(input: string) {
  const args = ['annotate', '--kubeconfig=/dev/null', '--local', '-f', '-', '-o', 'json', 'absent-'];
  const { code, stdout } = await run(kubernetesProgram('kubectl'), args, { input });
  if (code !== 0) return undefined;
  return stdout
    .split(/(?<=^})\n/m)
    .filter((text) => text !== '')
    .map((text) => {
      // `annotate` adds metadata of its own.
      const { metadata: _, ...object } = parseJson(text);
      return object;
    });
}
