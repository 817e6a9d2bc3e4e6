import type { Witness } from '@sexton/core';
import type { Redis } from 'ioredis';

/** A sorted set whose members all have one score is in the order of their bytes. It is cut down to its last. */
export function redisWitness(redis: Redis, key: string): Witness {
  return {
    async exchange(sighting) {
      const commands = redis.multi().zrange(key, -1, -1);
      if (sighting !== null) commands.zadd(key, 0, sighting).zremrangebyrank(key, 0, -2);
      const [[, members] = []] = (await commands.exec()) ?? [];
      return Array.isArray(members) && typeof members[0] === 'string' ? members[0] : null;
    },
  };
}
