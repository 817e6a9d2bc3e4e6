export { type AdminClient, adminClient } from './admin-client.ts';
export {
  type ControlPlane,
  kubeconfigFor,
  startControllerManager,
  startControlPlane,
} from './control-plane.ts';
export { cacheDir, executableIn, findPrograms, type Programs } from './programs.ts';
export { freePort, type Server, type ServerSpec, startServer } from './server-process.ts';
