import type { ReactNode } from 'react';
import { Navigate, useLocation } from 'react-router';
import { useStatus } from '../api/use-status.ts';

/** Someone who has no rule yet has come to see what is left behind, unless something is wrong. Catching up is not. */
export function FirstPage(): ReactNode {
  const [{ status }, { search }] = [useStatus(), useLocation()];
  const isWell = status?.problems.every(({ code }) => code === 'syncing');
  const isNew = isWell && status?.rules.length === 0 && status.caller?.mayViewRules !== false;
  return <Navigate replace to={{ pathname: isNew && !search ? '/leftovers' : '/overview', search }} />;
}
