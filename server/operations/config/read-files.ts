import {
  configFileSchema,
  sectionNameSchema,
  type ConfigFile,
  type SectionName,
} from '../../domain/config-file';
import type { FileProblem } from '../../domain/config-outcome';
import { MAX_CONFIG_BYTES } from '../../domain/config-terms';
import { WORKFLOW_FILE } from '../../domain/workflow-yaml';
import { readYaml, type FileKind } from '../../domain/yaml-file';
import { THRESHOLDS_KEY } from '../releases/thresholds';
import type { ItemOf } from './section';

const CONFIG_FILE: FileKind<ConfigFile> = {
  noun: 'configuration',
  schema: configFileSchema,
  maxLength: MAX_CONFIG_BYTES,
  someKeys: '“useCases” and “queues”',
  lists: [
    ...WORKFLOW_FILE.lists,
    'teams',
    'agents',
    'people',
    'skills',
    'dataDomains',
    'preferredIn',
    'holidays',
  ],
  texts: [
    ...WORKFLOW_FILE.texts,
    'team',
    'agent',
    'upstream',
    'model',
    'when',
    'mustMatch',
    'for',
    'tool',
    'version',
  ],
};

/** One item of one file. */
export interface Given<Name extends SectionName = SectionName> {
  key: string;
  item: ItemOf<Name>;
  file: string;
  lineOf(path: readonly PropertyKey[]): number;
}

/** A section is there when any file has it, even empty. */
export type Wanted = { [Name in SectionName]?: Given<Name>[] };

export function readFiles(files: { name: string; text: string }[]): {
  wanted: Wanted;
  problems: FileProblem[];
} {
  const wanted: Partial<Record<SectionName, Given[]>> = {};
  const problems: FileProblem[] = [];
  for (const { name: file, text } of files) {
    const read = readYaml(text, CONFIG_FILE);
    problems.push(...read.problems.map((problem) => ({ file, ...problem })));
    const content: ConfigFile = read.value ?? {};
    for (const section of sectionNameSchema.options) {
      if (!content[section]) continue;
      const given = (wanted[section] ??= []);
      const add = (key: string, item: Given['item'], at: string[]): unknown =>
        given.push({ key, item, file, lineOf: (path) => read.lineOf([...at, ...path]) });
      // The thresholds are one item, written without its key.
      if (section === 'thresholds') add(THRESHOLDS_KEY, content[section], [section]);
      else for (const [key, item] of Object.entries(content[section])) add(key, item, [section, key]);
    }
  }
  // Each item came from the section that it is filed under.
  return { wanted: wanted as Wanted, problems };
}
