import { execFileSync } from 'node:child_process';

/** Tests run the command as it is shipped, so it is built first. */
export default function build() {
  execFileSync(process.execPath, ['--import', 'tsx', 'infra/scripts/build.ts'], { stdio: 'inherit' });
}
