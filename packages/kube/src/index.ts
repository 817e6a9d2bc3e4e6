export { connectCluster } from './http-cluster.ts';
export { type KubeContext, type KubeconfigSource, loadKubeContext, podNamespace } from './kubeconfig.ts';
