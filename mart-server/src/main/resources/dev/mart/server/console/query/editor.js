/** @file The SQL editor, which is Ace. Offsets count UTF-16 units from the start of the text. */
import { statementAt } from '../core/sql.js';
import { element } from '../core/view.js';
import { ace } from './ace.js';

const { Range } = ace.require('ace/range');

export class Editor {
  element = element('div', 'editor');
  #ace;
  #errorMarker;

  /**
   * @param {object} options
   * @param {(text: string) => void} options.onChange
   * @param {(text: string, before: string) => object[]} options.complete `before` is the line up to the cursor
   * @param {Record<string, () => void>} options.keys what each key does together with Ctrl or Command
   */
  constructor({ onChange, complete, keys }) {
    const editor = (this.#ace = ace.edit(this.element, {
      mode: 'ace/mode/pgsql',
      theme: { cssClass: 'ace-mart' },
      placeholder: 'SELECT …',
      showPrintMargin: false,
      showFoldWidgets: false,
      wrap: true,
      tabSize: 2,
      newLineMode: 'unix',
      enableKeyboardAccessibility: true,
      textInputAriaLabel: 'SQL',
      enableBasicAutocompletion: true,
      enableLiveAutocompletion: true,
      liveAutocompletionThreshold: 2,
    }));
    editor.renderer.setScrollMargin(8, 8);
    editor.completers = [
      {
        triggerCharacters: ['.'],
        getCompletions: (_, session, { row, column }, prefix, done) =>
          done(null, complete(this.text, session.getLine(row).slice(0, column))),
      },
    ];
    for (const [key, exec] of Object.entries(keys)) {
      editor.commands.addCommand({ name: key, bindKey: { win: `Ctrl-${key}`, mac: `Command-${key}` }, exec });
    }
    editor.on('change', () => {
      this.clearError();
      onChange(this.text);
    });
    new ResizeObserver(() => editor.resize()).observe(this.element);
  }

  get text() {
    return this.#ace.getValue();
  }

  /** Can be undone, like typing. */
  set text(text) {
    this.#ace.setValue(text, 1);
  }

  focus() {
    this.#ace.focus();
  }

  insert(text) {
    this.#ace.insert(text);
    this.focus();
  }

  /** @returns {{sql: string, start: number}} the selection, or else everything */
  script() {
    return this.#selection() ?? { sql: this.text, start: 0 };
  }

  /** The first statement of the selection, or else the one at the cursor. */
  statement() {
    const selection = this.#selection();
    if (!selection) return statementAt(this.text, this.#offset(this.#ace.getCursorPosition()));
    const { sql, start } = statementAt(selection.sql, 0);
    return { sql, start: selection.start + start };
  }

  /** Underlines the word at `offset`, until the text changes. */
  markError(offset, message) {
    const { session } = this.#ace;
    const at = Math.min(offset, this.text.trimEnd().length - 1);
    const { row, column } = session.doc.indexToPosition(at);
    const [word] = /^("[^"]*"|'[^']*'|[\p{L}\d_.]+|.?)/u.exec(session.getLine(row).slice(column));
    this.clearError();
    this.#errorMarker = session.addMarker(new Range(row, column, row, column + word.length), 'error-mark', 'text');
    session.setAnnotations([{ row, column, text: message, type: 'error' }]);
    this.#ace.renderer.scrollCursorIntoView({ row, column });
  }

  clearError() {
    this.#ace.session.removeMarker(this.#errorMarker);
    this.#ace.session.clearAnnotations();
  }

  #selection() {
    const sql = this.#ace.getSelectedText();
    return sql.trim() ? { sql, start: this.#offset(this.#ace.getSelectionRange().start) } : undefined;
  }

  #offset(position) {
    return this.#ace.session.doc.positionToIndex(position);
  }
}
