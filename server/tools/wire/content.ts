import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/client';
import { z } from 'zod';
import type { Reply } from '../../a2a/wire';
import { isJsonObject } from '../../domain/json';
import { sourceSchema, type FilePart, type StepResult } from '../../domain/result';

/** The key in a result's `_meta` under which a tool names what it rests on. */
export const SOURCES_META = 'signalbox/sources';

const sourcesSchema = z.array(sourceSchema).max(100);

function fileOf(block: ContentBlock): FilePart[] {
  const file = (name: string, mediaType: string | undefined, bytes: Partial<FilePart>): FilePart[] => [
    { name: name.slice(-300), mediaType: (mediaType ?? 'application/octet-stream').slice(0, 200), ...bytes },
  ];
  if (block.type === 'image' || block.type === 'audio')
    return file(block.type, block.mimeType, { base64: block.data });
  if (block.type === 'resource_link') return file(block.name, block.mimeType, { url: block.uri });
  if (block.type === 'resource' && 'blob' in block.resource)
    return file(block.resource.uri, block.resource.mimeType, { base64: block.resource.blob });
  return [];
}

function textOf(block: ContentBlock): string[] {
  if (block.type === 'text') return [block.text];
  return block.type === 'resource' && 'text' in block.resource ? [block.resource.text] : [];
}

/** A tool's result, in the shape in which the call path reads every reply. */
export function replyOfResult({ content, structuredContent, isError, _meta }: CallToolResult): Reply {
  const text = content.flatMap(textOf).join('\n');
  return {
    state: isError ? 'failed' : 'completed',
    text:
      text ||
      (structuredContent === undefined || isJsonObject(structuredContent)
        ? ''
        : JSON.stringify(structuredContent)),
    data: isJsonObject(structuredContent) ? structuredContent : null,
    files: content.flatMap(fileOf),
    report: { sources: sourcesSchema.safeParse(_meta?.[SOURCES_META]).data },
  };
}

function blockOf({ name, mediaType: mimeType, base64, url = '' }: FilePart): ContentBlock {
  if (base64 === undefined) return { type: 'resource_link', name, mimeType, uri: url };
  const [type] = mimeType.split('/');
  if (type === 'image' || type === 'audio') return { type, mimeType, data: base64 };
  return { type: 'resource', resource: { uri: name, mimeType, blob: base64 } };
}

/** The way back, for a result that was kept. */
export function blocksOf({ text, data, files = [] }: StepResult): ContentBlock[] {
  const said = text || (data ? JSON.stringify(data) : '');
  return [
    ...(said || files.length === 0 ? [{ type: 'text' as const, text: said }] : []),
    ...files.map(blockOf),
  ];
}
