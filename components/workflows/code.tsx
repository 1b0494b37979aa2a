'use client';

import { yaml, yamlLanguage } from '@codemirror/lang-yaml';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState } from '@codemirror/state';
import { EditorView, basicSetup } from 'codemirror';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';
import { pageNonce } from '@/components/client/nonce';
import type { Problem } from '@/server/domain/workflow-yaml';
import { LOOK } from './code-look';
import { complete } from './complete';

interface Props {
  text: string;
  onChange: (text: string) => void;
  problems: Problem[];
  /** A new object each time that the cursor should go to a line. */
  goTo: { line: number } | null;
  readOnly: boolean;
}

const lineIn = ({ state: { doc } }: EditorView, line: number): ReturnType<typeof doc.line> =>
  doc.line(Math.min(line, doc.lines));

export function Code({ text, onChange, problems, goTo, readOnly }: Props): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const report = useEffectEvent(onChange);

  useEffect(() => {
    const view = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        basicSetup,
        yaml(),
        yamlLanguage.data.of({ autocomplete: complete }),
        lintGutter(),
        LOOK,
        EditorView.lineWrapping,
        EditorState.readOnly.of(readOnly),
        EditorView.cspNonce.of(pageNonce()),
        EditorView.contentAttributes.of({ 'aria-label': 'Workflow YAML', tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && report(state.doc.toString())),
      ],
    });
    editor.current = view;
    return () => view.destroy();
  }, [readOnly]);

  useEffect(() => {
    const view = editor.current;
    if (view && view.state.doc.toString() !== text)
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [text, readOnly]);

  useEffect(() => {
    const view = editor.current;
    if (!view) return;
    const marks = problems.map(({ line, message, severity }) => {
      const { to, text: written } = lineIn(view, line);
      return { from: to - written.trimStart().length, to, message, severity };
    });
    view.dispatch(setDiagnostics(view.state, marks));
  }, [problems]);

  useEffect(() => {
    const view = editor.current;
    if (!view || !goTo) return;
    view.dispatch({ selection: { anchor: lineIn(view, goTo.line).to }, scrollIntoView: true });
    view.focus();
  }, [goTo]);

  return <div ref={parent} className="h-full" />;
}
