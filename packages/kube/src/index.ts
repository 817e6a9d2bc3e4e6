export { connectCluster } from './http-cluster.ts';
export { connectReviewer } from './http-reviewer.ts';
export { type KubeContext, type KubeconfigSource, loadKubeContext, podNamespace } from './kubeconfig.ts';
