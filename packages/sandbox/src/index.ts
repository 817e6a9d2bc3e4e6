export { type AdminClient, type AdminReply, adminClient } from './admin-client.ts';
export {
  type ControlPlane,
  type ControlPlaneOptions,
  kubeconfigFor,
  startControlPlane,
} from './control-plane.ts';
export { startControllerManager } from './controllers.ts';
export { type Datastore, startPostgres, startValkey } from './datastores.ts';
export { findPrograms, type Programs } from './programs.ts';
export { freePort, type Server, startServer } from './server-process.ts';
