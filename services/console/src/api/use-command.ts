import type { ReplyFrom } from '@sexton/protocol';
import { useMutation } from '@tanstack/react-query';
import { ask, type Request } from './ask.ts';
import { queryClient } from './use-answer.ts';

export type CommandName = 'approve' | 'pause' | 'resume';

/** Gives the way to send a command. `Outcomes` shows what comes of it, on whatever page the reader then is. */
export function useCommand<Name extends CommandName>(name: Name): (input: Request<Name>) => void {
  const { mutate } = useMutation<ReplyFrom<Name>, Error, Request<Name>>({
    mutationKey: [name],
    mutationFn: (input) => ask(name, input),
  });
  return (input) => {
    // What is still unknown or has failed stays in view until the reader dismisses it.
    const cache = queryClient.getMutationCache();
    for (const earlier of cache.findAll({ status: 'success' })) cache.remove(earlier);
    mutate(input);
  };
}
