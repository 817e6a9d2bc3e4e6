export { connectCluster } from './http-cluster.ts';
export { type KubeContext, type KubeconfigSource, loadKubeContext } from './kubeconfig.ts';
