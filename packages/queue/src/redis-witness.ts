import type { Witness } from '@sexton/engine';
import type { Redis } from 'ioredis';

/** A sorted set whose members all have one score is in the order of their bytes. It is cut down to its last. */
export function redisWitness(redis: Redis, key: string): Witness {
  return {
    async exchange(seenHead) {
      const commands = redis.multi().zrange(key, -1, -1);
      if (seenHead !== null) commands.zadd(key, 0, seenHead).zremrangebyrank(key, 0, -2);
      const [[, members] = []] = (await commands.exec()) ?? [];
      return Array.isArray(members) && typeof members[0] === 'string' ? members[0] : null;
    },
  };
}
