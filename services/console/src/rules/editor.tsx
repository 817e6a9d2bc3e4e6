import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import type { Text } from '@codemirror/state';
import { EditorView, keymap, lineNumbers } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Validation } from '@sexton/queries';
import { type ReactNode, useEffect, useRef } from 'react';

const THEME = EditorView.theme({
  '&': { minHeight: '280px', maxHeight: '560px', fontSize: '12.5px' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6' },
  '.cm-content': { caretColor: 'var(--text)' },
  '.cm-gutters': { background: 'none', border: 'none', color: 'var(--muted)' },
  '.cm-tooltip': { background: 'var(--surface)', border: '1px solid var(--edge)' },
  // The defaults are data: images, which the Content-Security-Policy forbids.
  '.cm-lintRange': { backgroundImage: 'none', textDecoration: 'underline wavy var(--bad)' },
  '.cm-lintRange-warning': { textDecorationColor: 'var(--warn)' },
  '.cm-lint-marker': {
    content: 'normal',
    width: '8px',
    height: '8px',
    margin: '4px 0 0 2px',
    borderRadius: '50%',
    background: 'var(--bad)',
  },
  '.cm-lint-marker-warning': { background: 'var(--warn)' },
});

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--accent)' },
  { tag: tags.string, color: 'var(--good)' },
  { tag: [tags.comment, tags.meta], color: 'var(--muted)' },
]);

/** Left to type over a selection, Chromium carries its colours along in a style attribute, which is forbidden too. */
const TYPE_OVER = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, editor) {
    const { state } = editor;
    if (inputType !== 'insertText' || data === null || state.selection.main.empty) return false;
    editor.dispatch(state.replaceSelection(data), { userEvent: 'input.type', scrollIntoView: true });
    return true;
  },
});

interface Props {
  /** Each new one starts the editor afresh. */
  readonly initial: { readonly text: string };
  /** Of the text as it now is; undefined while that is not known. */
  readonly validation: Validation | undefined;
  readonly onChange: (text: string) => void;
}

export function Editor({ initial, validation, onChange }: Props): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  useEffect(() => {
    // In a shadow root CodeMirror needs no <style> element, which the Content-Security-Policy forbids too.
    const root = host.current?.shadowRoot ?? host.current?.attachShadow({ mode: 'open' });
    const editor = new EditorView({
      doc: initial.text,
      parent: root,
      root,
      extensions: [
        [
          lineNumbers(),
          lintGutter(),
          history(),
          keymap.of([...defaultKeymap, ...historyKeymap]),
          EditorView.lineWrapping,
        ],
        [yaml(), syntaxHighlighting(COLOURS), THEME, TYPE_OVER],
        EditorView.contentAttributes.of({ 'aria-label': 'The rule, in YAML', tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [initial, onChange]);

  useEffect(() => {
    const editor = view.current;
    if (!editor || !validation) return;
    const { doc } = editor.state;
    editor.dispatch(
      setDiagnostics(editor.state, [
        ...validation.errors.map((finding) => toDiagnostic(doc, finding, 'error')),
        ...validation.warnings.map((finding) => toDiagnostic(doc, finding, 'warning')),
      ]),
    );
  }, [validation]);
  return <div ref={host} className="editor" />;
}

function toDiagnostic(
  doc: Text,
  { line, column, message }: Validation['errors'][number],
  severity: Diagnostic['severity'],
): Diagnostic {
  const { from, to } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return { from: Math.max(from, Math.min(from + column - 1, to - 1)), to, severity, message };
}
