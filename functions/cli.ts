#!/usr/bin/env node
import { runCommand } from '../lib/cli/program.js';

// This file is built into dist/, one folder below the package's root, as it is here.
process.exitCode = await runCommand(process.argv.slice(2), new URL('..', import.meta.url));
