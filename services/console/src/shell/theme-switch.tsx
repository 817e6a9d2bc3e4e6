import { Moon, Sun } from 'lucide-react';
import { type ReactNode, useState } from 'react';

const KEY = 'sexton-theme';
const systemIsDark = (): boolean => matchMedia('(prefers-color-scheme: dark)').matches;

/** Null follows the system. A browser may refuse all storage, and then the choice lasts for the visit. */
function remember(theme?: string | null): void {
  let known = theme;
  try {
    if (theme === undefined) known = localStorage.getItem(KEY);
    else if (theme === null) localStorage.removeItem(KEY);
    else localStorage.setItem(KEY, theme);
  } catch {}
  document.documentElement.dataset.theme = known ?? '';
}
remember();

export function ThemeSwitch(): ReactNode {
  const [chosen, setChosen] = useState(document.documentElement.dataset.theme);
  const isDark = chosen ? chosen === 'dark' : systemIsDark();
  const other = isDark ? 'light' : 'dark';
  return (
    <button
      type="button"
      className="icon"
      aria-label={`Use the ${other} theme`}
      title={`Use the ${other} theme`}
      onClick={() => {
        remember(isDark === systemIsDark() ? other : null);
        setChosen(other);
      }}
    >
      {isDark ? <Sun /> : <Moon />}
    </button>
  );
}
