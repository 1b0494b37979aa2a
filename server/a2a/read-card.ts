import { Refusal } from '../domain/errors';
import { isJsonObject, type JsonObject } from '../domain/json';
import type { CardReading } from './card';
import { readAddress, type CardContext } from './card-endpoint';
import { field, textOf, textsOf } from './card-json';
import { extensionsOf, readSkills } from './card-skills';
import { SCHEMAS_EXTENSION, SIGNALBOX_EXTENSION } from './extension';

/** Makes one shape of a card of any version, repairing what it safely can. It uses no network. */
export function readCard(raw: JsonObject, context: CardContext = {}): CardReading {
  const warnings: string[] = [];
  const warn = (warning: string): void => void warnings.push(textOf(warning, 500));

  const name = textOf(raw.name, 200);
  if (!name) throw new Refusal('invalid', 'The card has no “name”.');
  const address = readAddress(raw, context, warn);
  const description = textOf(raw.description);
  if (!description) warn('The card has no description.');
  const version = textOf(raw.version, 100);
  if (!version) warn('The card has no version, so 0.0.0 is assumed.');
  for (const { uri, required } of extensionsOf(raw)) {
    if (required === true && uri !== SIGNALBOX_EXTENSION && uri !== SCHEMAS_EXTENSION)
      warn(
        `The agent requires the extension ${textOf(uri, 200)}, which Signalbox lacks. It may refuse calls.`,
      );
  }
  const skills = readSkills(raw, { name, description }, warn);
  const features = {
    streaming: field(raw.capabilities, 'streaming') === true,
    push: field(raw.capabilities, 'pushNotifications') === true,
    security: securityOf(raw),
  };
  return {
    card: { name, description, version: version || '0.0.0', ...address, ...features, skills, signedBy: null },
    warnings,
  };
}

/** The kind of each scheme, from the shapes of 1.0, 0.3 and the drafts before them. */
function securityOf(raw: JsonObject): string[] {
  const declared = field(raw, 'securitySchemes');
  const schemes = isJsonObject(declared)
    ? Object.values(declared)
    : [field(raw.authentication, 'schemes')].flat();
  const kinds = schemes.map((scheme) => {
    if (!isJsonObject(scheme)) return scheme;
    const http = field(scheme, 'httpAuthSecurityScheme') ?? scheme;
    return field(http, 'scheme') ?? scheme.type ?? Object.keys(scheme)[0]?.replace('SecurityScheme', '');
  });
  return textsOf(kinds, 50)
    .filter((kind) => !/^(none|public)$/i.test(kind))
    .sort();
}
