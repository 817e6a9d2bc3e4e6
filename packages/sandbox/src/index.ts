export { type AdminClient, adminClient } from './admin-client.ts';
export {
  type ControlPlane,
  kubeconfigFor,
  startControlPlane,
} from './control-plane.ts';
export { startControllerManager } from './controllers.ts';
export { startPostgres, startValkey } from './datastores.ts';
export { cacheDir, executableIn, findPrograms } from './programs.ts';
export { freePort, startServer } from './server-process.ts';
