export { agentFor } from './agent.ts';
export { chooseProxy } from './choose-proxy.ts';
export { connectReviewer } from './http-reviewer.ts';
export { type KubeContext, loadKubeContext, NoKubeconfig, podNamespace } from './kubeconfig.ts';
export { retryAfterOf } from './reply.ts';
