import { ProcessClock, simulatedCluster } from '@sexton/simulator';
import { onTestFinished } from 'vitest';
import { clusterContract } from '../support/cluster-contract.ts';
import { World } from './world.ts';

clusterContract(() => {
  const { server, timeline, weather, random } = new World(0, { isCalm: true });
  const ticking = setInterval(() => timeline.advance(20), 1);
  onTestFinished(() => clearInterval(ticking));
  const namespace = 'contract';
  const user = {
    create: (name, metadata) => server.create('ConfigMap', { namespace, name, ...metadata }),
    update: (object, metadata) => server.update(object, metadata),
    restartServer: () => server.restart(),
  };
  return {
    cluster: simulatedCluster({ server, timeline, weather, random }, new ProcessClock(timeline)),
    user,
    namespace,
  };
});
