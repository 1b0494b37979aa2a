import { createHash } from 'node:crypto';
import type { OpenAPIObject } from 'trpc-to-openapi';
import { operationsOf, type Operation } from './operations';

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; --line: #8884; }
body { margin: 0 auto; padding: 1rem; max-width: 72rem; }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1rem; margin: 1.5rem 0; }
h2 { margin: 2rem 0 .5rem; }
h3 { margin: .5rem 0 .25rem; font-size: .85rem; }
details { border-top: 1px solid var(--line); padding: .5rem 0; }
summary { cursor: pointer; overflow-wrap: anywhere; }
summary code { font-weight: 600; margin-right: .75rem; }
details > div { display: grid; gap: 0 1rem; grid-template-columns: repeat(auto-fit, minmax(min(20rem, 100%), 1fr)); }
pre { margin: 0; padding: .75rem; background: #8881; border-radius: .375rem; white-space: pre-wrap; overflow-wrap: anywhere; }
`;

/** The page has no script and loads nothing. */
export const REFERENCE_POLICY = `default-src 'none'; style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`;

const escape = (text: string): string => text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function entryOf({ name, summary, parameters, body, reply, file }: Operation): string {
  const parts = Object.entries({ Parameters: parameters, Body: body, Reply: reply ?? file }).flatMap(
    ([title, text]) => (text ? `<section><h3>${title}</h3><pre>${escape(text)}</pre></section>` : []),
  );
  return `<details><summary><code>${escape(name)}</code> ${escape(summary)}</summary><div>${parts.join('')}</div></details>`;
}

export function referencePage(document: OpenAPIObject): string {
  const operations = operationsOf(document);
  const tags = [...new Set(operations.map(({ tag }) => tag))].sort();
  const sections = tags.map((tag) => {
    const entries = operations.filter((operation) => operation.tag === tag).map(entryOf);
    return `<h2 id="${escape(tag)}">${escape(tag)}</h2>\n${entries.join('\n')}`;
  });
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>API reference · Signalbox</title><style>${STYLE}</style></head><body><main>
<h1>Signalbox API ${escape(document.info.version)}</h1>
<p>Paths are under <code>/api/v1</code>. Send an API key as <code>Authorization: Bearer KEY</code>. An error is JSON
with a <code>code</code> and a <code>message</code>. Shapes are written as TypeScript; the
<a href="openapi.json">OpenAPI document</a> also has each field’s format and limits.</p>
<nav aria-label="Sections">${tags.map((tag) => `<a href="#${escape(tag)}">${escape(tag)}</a>`).join('')}</nav>
${sections.join('\n')}
</main></body></html>`;
}
