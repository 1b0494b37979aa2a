import {
  CONFIG_FILE,
  sectionNameSchema,
  type ConfigFile,
  type FileProblem,
  type SectionName,
} from '../../domain/config-file';
import { readYaml } from '../../domain/yaml-file';
import type { ItemOf } from './section';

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
      const items: Record<string, Given['item']> | Given['item'][] | undefined = content[section];
      if (!items) continue;
      const given = (wanted[section] ??= []);
      for (const [key, item] of Object.entries(items))
        given.push({ key, item, file, lineOf: (path) => read.lineOf([section, key, ...path]) });
    }
  }
  // Each item came from the section that it is filed under.
  return { wanted: wanted as Wanted, problems };
}
