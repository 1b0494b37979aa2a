import type { OpenAPIObject } from 'trpc-to-openapi';
import { operationsOf, type Operation } from '../operations';
import { PEOPLE_ONLY } from '../trpc';
import { curlOf } from './example';
import { fieldList } from './fields';
import { escape, prose } from './markup';

/** What a newcomer needs comes first, and the rest by name. */
const FIRST_TAGS = ['runs', 'agents', 'reviews', 'webhooks'];

const ERRORS = [
  ['400', 'The input is wrong. The message names the field.'],
  ['401', 'The key is missing, unknown, expired or revoked.'],
  ['403', 'The key’s roles do not allow the call.'],
  ['404', 'There is no such thing, or the key may not see it.'],
  ['409', 'The thing is not in a state that allows the call.'],
  ['413', 'The body is over 1 MB.'],
  ['429', 'Too much is waiting. Try again after Retry-After.'],
];

const titleOf = (tag: string): string =>
  tag.replace(/^./, (first) => first.toUpperCase()).replaceAll('-', ' ');
const part = (title: string, content: string | null): string =>
  content ? `<h3>${title}</h3>${content}` : '';

function entryOf(operation: Operation, baseUrl: string): string {
  const { name, method, path, summary, parameters, headers, body, reply, file, personal } = operation;
  const sent = [
    part('Parameters', parameters && fieldList(parameters, true)),
    part('Headers', headers && fieldList(headers, true)),
    part('Body', body && fieldList(body, true)),
  ];
  const usage = personal
    ? part('Credential', `<p>${PEOPLE_ONLY}</p>`)
    : part('Example', `<pre>${escape(curlOf(operation, baseUrl))}</pre>`);
  const answered = reply ? fieldList(reply, false) : file && `<p><code>${escape(file)}</code></p>`;
  const anchor = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/-$/, '');
  return `<details class="call" id="${anchor}"><summary><span class="route"><b class="${method}">${method}</b> <code>${escape(path)}</code></span>
<span>${prose(summary)}${personal ? ' <em>people only</em>' : ''}</span></summary>
<div class="sides"><div>${sent.join('') || part('Parameters', '<p>None</p>')}</div><div>${usage}${part('Reply', answered)}</div></div></details>`;
}

export function referencePage(document: OpenAPIObject): string {
  const operations = operationsOf(document);
  const baseUrl = document.servers?.[0]?.url ?? '';
  const groups = [...new Set([...FIRST_TAGS, ...operations.map(({ tag }) => tag).sort()])].map((tag) => ({
    id: escape(tag),
    title: escape(titleOf(tag)),
    calls: operations.filter((operation) => operation.tag === tag),
  }));
  const links = groups.map(
    ({ id, title, calls }) => `<a href="#${id}">${title} <span>${calls.length}</span></a>`,
  );
  const sections = groups.map(({ id, title, calls }) => {
    const entries = calls.map((call) => entryOf(call, baseUrl)).join('\n');
    return `<section id="${id}"><h2>${title}</h2><div class="calls">${entries}</div></section>`;
  });
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>API reference · Signalbox</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="/api/v1/reference.css"><script defer src="/api/v1/reference.js"></script></head><body>
<header><h1>Signalbox API <span>${escape(document.info.version)}</span></h1>
<input type="search" aria-label="Find a call" placeholder="Find a call">
<a href="/api/v1/openapi.json">OpenAPI</a> <a href="/">Console</a></header>
<nav aria-label="Sections">${links.join('')}</nav>
<main><p role="status"></p><div id="basics" class="sides"><div><h2>Making a call</h2>
<p>Paths are under <code>${escape(baseUrl)}</code>. Make a key under <a href="/settings/keys">Settings, API keys</a>, and
send it as <code>Authorization: Bearer KEY</code>. A key can do what its roles allow.</p>
<p>Bodies and replies are JSON. Times are ISO 8601, and amounts are dollars. A list with a <code>nextCursor</code>
goes on when you send that as <code>cursor</code>.</p>
<p>To begin, <a href="#post-agents">register an agent</a>, <a href="#post-runs">start a run</a> and
<a href="#get-runs-id">read its answer</a>.</p></div>
<div><h2>Errors</h2><p>An error is JSON with a <code>code</code> and a <code>message</code>.</p>
<dl>${ERRORS.map(([status, meaning]) => `<dt>${status}</dt><dd>${meaning}</dd>`).join('')}</dl></div></div>
${sections.join('\n')}
</main></body></html>`;
}
