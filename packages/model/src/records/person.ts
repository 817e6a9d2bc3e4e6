import { z } from 'zod';

/** Who gave a command. The name is verified only under `token`, and is otherwise what the caller says. `self` is Sexton, pausing itself. */
export const person = z.object({
  username: z.string().min(1).max(300),
  via: z.enum(['store', 'api', 'token', 'self']),
});
export type Person = z.infer<typeof person>;
