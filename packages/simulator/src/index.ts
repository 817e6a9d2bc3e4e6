export { ApiServer, copyOf, type Stored } from './api-server.ts';
export { OUTAGES } from './outages.ts';
export { Random } from './random.ts';
export { simulatedCluster } from './simulated-cluster.ts';
export type { SimulatedProcess } from './simulated-process.ts';
export { Simulation } from './simulation.ts';
export { ProcessClock, Timeline } from './timeline.ts';
export { Weather } from './weather.ts';
