import { createRequire } from 'node:module';

const usher = createRequire(import.meta.url).resolve('kube-usher/package.json');

/**
 * With provisioned concurrency the URL belongs to an alias, and without it to the function. Going from one to the
 * other replaces the URL, and every cluster that calls the old one would then refuse its writes.
 */
export default class KeepUrlPlugin {
  constructor(serverless) {
    this.hooks = { 'before:deploy:deploy': () => refuseToMoveUrl(serverless) };
  }
}

async function refuseToMoveUrl(serverless) {
  const { Lambda } = createRequire(usher)('@aws-sdk/client-lambda');
  const lambda = new Lambda(await serverless.getProvider('aws').getAwsSdkV3Config());
  const { name: FunctionName, provisionedConcurrency } = serverless.service.functions.admission;
  if (!(await exists(lambda.getFunction({ FunctionName })))) return;
  const hasAlias = await exists(lambda.getAlias({ FunctionName, Name: 'provisioned' }));
  if (hasAlias === Boolean(provisionedConcurrency)) return;
  throw new serverless.classes.Error(
    `Turning provisionedConcurrency ${hasAlias ? 'off' : 'on'} would replace the URL of ${FunctionName}. Deploy a new stage, and move the clusters to it.`,
  );
}

async function exists(lookUp) {
  try {
    await lookUp;
    return true;
  } catch (error) {
    if (error.name === 'ResourceNotFoundException') return false;
    throw error;
  }
}
