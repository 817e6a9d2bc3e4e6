/** Set by the bundler, to the package's version and the commit. */
declare const SEXTON_BUILD: string;

export const BUILD: string = typeof SEXTON_BUILD === 'string' ? SEXTON_BUILD : 'source';
