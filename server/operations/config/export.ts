import { Document, isScalar, visit } from 'yaml';
import { demand, type Caller } from '../../access/caller';
import { CONFIG_FORMAT } from '../../domain/config-file';
import { CONFIG_SCHEMA_PATH } from '../../domain/config-terms';
import type { JsonObject } from '../../domain/json';
import { publicUrl } from '../../platform/platform';
import { lockName, transaction } from '../../platform/transaction';
import { readNames } from './names';
import { SECTIONS, itemsOf } from './sections/all';

const SHORT_LIST = 80;

function write(config: JsonObject, schemaUrl: string): string {
  // Quoted wherever a YAML 1.1 reader would take text for something else, such as `no` or `09:00`.
  const document = new Document(config, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  document.commentBefore = ` yaml-language-server: $schema=${schemaUrl}`;
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar) && list.items.join(', ').length < SHORT_LIST;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** The whole configuration. The same configuration always gives the same text. */
export async function exportConfig(caller: Caller): Promise<{ yaml: string; config: JsonObject }> {
  demand(caller, 'policy.manage');
  const config = await transaction(caller.platform, async (tx) => {
    // So that half of another's apply is never read.
    await lockName(tx, 'release');
    const names = await readNames(tx.db);
    const sections: JsonObject = { format: CONFIG_FORMAT };
    for (const section of SECTIONS) {
      const items = [...(await itemsOf(section, tx.db, names))].map(
        ([key, stored]) => [key, section.toFile(stored, names)] as const,
      );
      const list = items.map(([, item]) => item);
      if (section.name === 'thresholds') sections.thresholds = list[0];
      else sections[section.name] = section.keyOf ? list : Object.fromEntries(items);
    }
    return sections;
  });
  return { config, yaml: write(config, publicUrl(caller.platform) + CONFIG_SCHEMA_PATH) };
}
