import { type ReactNode, useRef } from 'react';
import { queryClient } from '../api/use-answer.ts';
import { useStatus } from '../api/use-status.ts';
import { Choice } from '../widgets/choice.tsx';
import { TextField } from '../widgets/filter-fields.tsx';
import { qualifiedKind } from '../widgets/object-name.tsx';
import { toTypedTime } from '../widgets/time.tsx';
import { readTypedTime } from '../widgets/typed-time.ts';
import { useNow } from '../widgets/use-now.ts';
import { type Changes, useQueryString } from '../widgets/use-query-string.ts';
import { DEFAULT_SINCE, VIEWS, viewIn } from './views.ts';

const AGES = Object.fromEntries(['5m', '15m', '1h', '24h', '7d'].map((age) => [age, age]));

/** Chooses the view, the namespace and the times. Every button also applies what has been typed. */
export function ScopeForm({ namespaces }: { namespaces: readonly string[] }): ReactNode {
  const [query, change] = useQueryString();
  const [form, now, { status }] = [useRef<HTMLFormElement>(null), useNow(), useStatus()];
  const [view, since] = [viewIn(query), query.since ?? DEFAULT_SINCE];
  const isRange = view === 'difference';

  const apply = (chosen: Changes = {}): void => {
    const next: Record<string, string | undefined> = {};
    for (const [name, value] of new FormData(form.current ?? undefined)) {
      const text = String(value).trim();
      if (name !== 'since' && name !== 'until') next[name] = text;
      // A local time is ambiguous when the clocks go back, so one that was not edited is not read again.
      else if (text === toTypedTime(query[name] ?? '')) next[name] = query[name];
      else if (text === 'now') next[name] = name === 'since' ? '0s' : undefined;
      else next[name] = readTypedTime(text, { now, isEnd: name === 'until', from: next.since });
    }
    change({ ...next, open: undefined, ...chosen });
  };

  return (
    <search>
      <form
        ref={form}
        className="card"
        onSubmit={(event) => {
          event.preventDefault();
          apply();
          // The URL may be the same as before, while a duration now counts back from a later time.
          for (const name of ['changes', 'cluster']) void queryClient.resetQueries({ queryKey: [name] });
        }}
      >
        <div className="head">
          <Choice
            label="View"
            options={VIEWS}
            value={view}
            onChoose={(chosen) => apply({ view: chosen === 'difference' ? undefined : chosen })}
          />
          <div className="row">
            <span className="muted small">{isRange ? 'In the last' : 'This long ago'}</span>
            <Choice
              label="Period"
              options={AGES}
              value={isRange && query.until ? undefined : since}
              onChoose={(chosen) => {
                apply({ since: chosen, until: undefined });
                // The URL may have had these values already, and the fields would then keep what was typed.
                for (const [name, value] of Object.entries({ since: chosen, until: '' })) {
                  const field = form.current?.elements.namedItem(name);
                  if (field instanceof HTMLInputElement) field.value = value;
                }
              }}
            />
          </div>
        </div>
        <div className="filter-fields scope">
          <TextField
            name="namespace"
            label="Namespace"
            hint={isRange ? 'All' : undefined}
            value={query.namespace}
            options={namespaces}
          />
          {view !== 'restore' && (
            <TextField
              name="kind"
              label="Kind"
              hint="All"
              value={query.kind}
              options={status?.kinds.map(qualifiedKind)}
            />
          )}
          <TextField
            name="since"
            label={isRange ? 'From' : 'As it was at'}
            hint={`${DEFAULT_SINCE} ago. Try 2h, or 14:30`}
            value={toTypedTime(query.since ?? '')}
          />
          {isRange && <TextField name="until" label="To" hint="now" value={toTypedTime(query.until ?? '')} />}
          <button type="submit" className="primary">
            Show
          </button>
        </div>
      </form>
    </search>
  );
}
