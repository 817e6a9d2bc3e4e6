import { secondsUntil, withRig } from './rig.ts';

export function takeover(bench) {
  return withRig(bench, async ({ start, count }) => {
    const leads = ({ name }) =>
      secondsUntil(async () => (await count('leaders where process = $1', [name])) === 2);
    let leader = await start('--watch', 'sa');
    await leads(leader);
    const figures = [];
    for (const signal of ['SIGKILL', 'SIGSTOP']) {
      const standby = await start('--watch', 'sa');
      leader.signal(signal);
      figures.push({ work: `A standby takes over after ${signal}`, unit: 's', sexton: await leads(standby) });
      await leader.stop('SIGKILL');
      leader = standby;
    }
    return figures;
  });
}
