import { Command } from 'commander';
import { asVerifier } from './verify';

await asVerifier(new Command('node signalbox-verify.mjs')).parseAsync();
