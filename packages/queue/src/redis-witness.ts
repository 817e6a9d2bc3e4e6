import type { Witness } from '@sexton/engine';
import type { Redis } from 'ioredis';

/** Keeps the latest head in a sorted set. Members with equal scores sort by their bytes, and all but the last are removed. */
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
