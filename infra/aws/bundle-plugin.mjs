import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

// The checkout itself, or the installed package if this folder was copied out of it.
const packageRoot = dirname(createRequire(import.meta.url).resolve('kube-usher/package.json'));

/** Runs `usher bundle` before the function is packaged or run, so that no deploy ships stale or unchecked policies. */
export default class BundlePlugin {
  constructor(serverless) {
    const bundle = () => {
      const { custom, functions } = serverless.service;
      const sources = custom.policies.split(',').map((source) => `--policies=${source.trim()}`);
      const args = ['bundle', '--target=lambda', `--out=${dirname(functions.admission.handler)}`, ...sources];
      const { status } = spawnSync(process.execPath, [join(packageRoot, 'dist/cli.js'), ...args], { stdio: 'inherit' });
      if (status !== 0) throw new serverless.classes.Error('usher bundle failed');
    };
    this.hooks = {
      'before:package:createDeploymentArtifacts': bundle,
      'before:deploy:function:packageFunction': bundle,
      'before:invoke:local:invoke': bundle,
      'before:offline:start': bundle,
      'before:offline:start:init': bundle,
    };
  }
}
