import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Scroller } from './scroller.tsx';

export function Code({ label, text }: { label: string; text: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  return (
    <div className="code">
      <Scroller label={label}>
        <pre>{text}</pre>
      </Scroller>
      {/* A page that came over plain HTTP from another host has no clipboard. */}
      {isSecureContext && (
        <button
          type="button"
          onBlur={() => setCopied(undefined)}
          onClick={() =>
            navigator.clipboard.writeText(text).then(
              () => setCopied('Copied'),
              () => setCopied('The browser refused'),
            )
          }
        >
          {copied === 'Copied' ? <Check /> : <Copy />}
          {copied ?? 'Copy'}
        </button>
      )}
    </div>
  );
}
