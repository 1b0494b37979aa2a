import { syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';

const colour = (name: string): string => `var(--color-${name})`;

const CLASSES: Record<string, string> = {
  propertyName: 'text-accent',
  string: 'text-ok',
  labelName: 'text-warn',
  comment: 'text-muted',
  punctuation: 'text-muted',
};

/** In the console's own colours, which have a light and a dark value each. */
export const LOOK = [
  EditorView.theme({
    '&': { height: '100%', color: colour('ink'), backgroundColor: colour('surface') },
    '&.cm-focused': { outline: `2px solid ${colour('accent')}`, outlineOffset: '-2px' },
    '.cm-scroller': { fontFamily: 'var(--font-mono)', lineHeight: '1.6' },
    '.cm-gutters': { color: colour('muted'), backgroundColor: colour('subtle'), borderColor: colour('line') },
    '.cm-activeLine': { backgroundColor: 'color-mix(in srgb, currentColor 3%, transparent)' },
    '.cm-activeLineGutter': { backgroundColor: colour('hover') },
    '.cm-cursor': { borderLeftColor: colour('ink') },
    '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
      background: colour('accent-soft'),
    },
    '.cm-tooltip, .cm-panels': {
      color: colour('ink'),
      backgroundColor: colour('raised'),
      borderColor: colour('line-strong'),
    },
    '.cm-tooltip-autocomplete ul li[aria-selected]': {
      color: colour('on-solid'),
      backgroundColor: colour('accent-solid'),
    },
  }),
  syntaxHighlighting({
    style: (tags) => tags.flatMap(({ set }) => set.flatMap((tag) => CLASSES[String(tag)] ?? []))[0] ?? null,
  }),
];
