export { findFinalized, type ObjectWithFinalizer, release } from './release-finalizers.ts';
