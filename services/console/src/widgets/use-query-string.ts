import { useNavigate, useSearchParams } from 'react-router';

export type Changes = Readonly<Record<string, string | undefined>>;

/** The page's query, and a way to change some of it. An empty value is taken out. */
export function useQueryString(): [
  Readonly<Record<string, string>>,
  (changes: Changes, replace?: boolean) => void,
] {
  const [[params], navigate] = [useSearchParams(), useNavigate()];
  const change = (changes: Changes, replace = false): void => {
    const all = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes };
    const given = Object.entries(all).filter((pair): pair is [string, string] => Boolean(pair[1]));
    void navigate({ search: String(new URLSearchParams(given)), hash: location.hash }, { replace });
  };
  return [Object.fromEntries([...params].filter(([, value]) => value !== '')), change];
}
