import { Command } from 'commander';
import { asVerifier } from './verify-command';

await asVerifier(new Command('node signalbox-verify.mjs')).parseAsync();
